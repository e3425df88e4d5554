<?xml version="1.0" ?>
<Generator platform="" type="BioEmuGenerator" version="1">
	<Model config="" hash="c0a469f06c3278d8642042e3e900ec18c4a5e59bf9728d81bfb6246103eab43e" name="/tmp/format1/training"/>
	<Embedding hash="8d11d7582fff7b4b9a3bf95fd8c2bf9a623f132c9df1cdf8070e55add3e72a9f" sequence="GYDP"/>
	<Settings dropout="0.1" endTime="0.001" filter="bioemu" maxAttempts="0" noise="0.0" numParticles="256" numSteps="50" physicalPotential="false" sampler="dpm" startTime="0.99" temperature="300.0"/>
	<Properties/>
	<Forces/>
	<Residues>
		<Residue chain="A" id="1" insertionCode=""/>
		<Residue chain="A" id="2" insertionCode=""/>
		<Residue chain="A" id="3" insertionCode=""/>
		<Residue chain="A" id="4" insertionCode=""/>
	</Residues>
</Generator>
