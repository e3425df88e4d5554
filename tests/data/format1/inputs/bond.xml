<?xml version="1.0" ?>
<Force energy="2 * (r - 0.8)^2" forceGroup="0" name="CustomBondForce" type="CustomBondForce" usesPeriodic="0" version="3">
	<PerBondParameters/>
	<GlobalParameters/>
	<EnergyParameterDerivatives/>
	<Bonds>
		<Bond p1="1" p2="45"/>
	</Bonds>
</Force>
