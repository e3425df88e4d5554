<?xml version="1.0" ?>
<Generator platform="CPU" type="BioEmuGenerator" version="1">
	<Model config="" hash="5b16d8fe9e7ea24b7f9bece0f0f016db0d99eb9949c706f44cd360b09b626d82" name="demo"/>
	<Embedding hash="7dd636b222e678f5e1e2888aa943644693f73460ab851db7953b67f4d4e549d0" sequence="GYDPETGTWG"/>
	<Settings dropout="0.05" endTime="0.002" filter="strict" maxAttempts="500" noise="0.75" numParticles="16" numSteps="12" physicalPotential="true" sampler="heun" startTime="0.98" temperature="310.0"/>
	<Properties Precision="single"/>
	<Forces>
		<Force energy="2 * (r - 0.8)^2" forceGroup="0" name="CustomBondForce" type="CustomBondForce" usesPeriodic="0" version="3">
			<PerBondParameters/>
			<GlobalParameters/>
			<EnergyParameterDerivatives/>
			<Bonds>
				<Bond p1="1" p2="45"/>
			</Bonds>
		</Force>
	</Forces>
	<Residues>
		<Residue chain="A" id="1" insertionCode=""/>
		<Residue chain="A" id="2" insertionCode=""/>
		<Residue chain="A" id="3" insertionCode=""/>
		<Residue chain="A" id="4" insertionCode=""/>
		<Residue chain="A" id="5" insertionCode=""/>
		<Residue chain="A" id="6" insertionCode=""/>
		<Residue chain="A" id="7" insertionCode=""/>
		<Residue chain="A" id="8" insertionCode=""/>
		<Residue chain="A" id="9" insertionCode=""/>
		<Residue chain="A" id="10" insertionCode=""/>
	</Residues>
</Generator>
