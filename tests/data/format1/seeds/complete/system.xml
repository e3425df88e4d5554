<?xml version="1.0" ?>
<System openmmVersion="8.6.1" type="System" version="1">
	<PeriodicBoxVectors>
		<A x="2" y="0" z="0"/>
		<B x="0" y="2" z="0"/>
		<C x="0" y="0" z="2"/>
	</PeriodicBoxVectors>
	<Particles>
		<Particle mass="14.00672"/>
		<Particle mass="1.007947"/>
		<Particle mass="1.007947"/>
		<Particle mass="1.007947"/>
		<Particle mass="12.01078"/>
		<Particle mass="1.007947"/>
		<Particle mass="1.007947"/>
		<Particle mass="12.01078"/>
		<Particle mass="15.99943"/>
		<Particle mass="14.00672"/>
		<Particle mass="1.007947"/>
		<Particle mass="12.01078"/>
		<Particle mass="1.007947"/>
		<Particle mass="12.01078"/>
		<Particle mass="15.99943"/>
		<Particle mass="12.01078"/>
		<Particle mass="1.007947"/>
		<Particle mass="1.007947"/>
		<Particle mass="12.01078"/>
		<Particle mass="12.01078"/>
		<Particle mass="1.007947"/>
		<Particle mass="12.01078"/>
		<Particle mass="1.007947"/>
		<Particle mass="12.01078"/>
		<Particle mass="1.007947"/>
		<Particle mass="12.01078"/>
		<Particle mass="1.007947"/>
		<Particle mass="12.01078"/>
		<Particle mass="15.99943"/>
		<Particle mass="1.007947"/>
		<Particle mass="14.00672"/>
		<Particle mass="1.007947"/>
		<Particle mass="12.01078"/>
		<Particle mass="1.007947"/>
		<Particle mass="12.01078"/>
		<Particle mass="15.99943"/>
		<Particle mass="12.01078"/>
		<Particle mass="1.007947"/>
		<Particle mass="1.007947"/>
		<Particle mass="12.01078"/>
		<Particle mass="15.99943"/>
		<Particle mass="15.99943"/>
		<Particle mass="14.00672"/>
		<Particle mass="12.01078"/>
		<Particle mass="1.007947"/>
		<Particle mass="12.01078"/>
		<Particle mass="15.99943"/>
		<Particle mass="12.01078"/>
		<Particle mass="1.007947"/>
		<Particle mass="1.007947"/>
		<Particle mass="12.01078"/>
		<Particle mass="1.007947"/>
		<Particle mass="1.007947"/>
		<Particle mass="12.01078"/>
		<Particle mass="1.007947"/>
		<Particle mass="1.007947"/>
		<Particle mass="14.00672"/>
		<Particle mass="1.007947"/>
		<Particle mass="12.01078"/>
		<Particle mass="1.007947"/>
		<Particle mass="12.01078"/>
		<Particle mass="15.99943"/>
		<Particle mass="12.01078"/>
		<Particle mass="1.007947"/>
		<Particle mass="1.007947"/>
		<Particle mass="12.01078"/>
		<Particle mass="1.007947"/>
		<Particle mass="1.007947"/>
		<Particle mass="12.01078"/>
		<Particle mass="15.99943"/>
		<Particle mass="15.99943"/>
		<Particle mass="14.00672"/>
		<Particle mass="1.007947"/>
		<Particle mass="12.01078"/>
		<Particle mass="1.007947"/>
		<Particle mass="12.01078"/>
		<Particle mass="15.99943"/>
		<Particle mass="12.01078"/>
		<Particle mass="1.007947"/>
		<Particle mass="15.99943"/>
		<Particle mass="1.007947"/>
		<Particle mass="12.01078"/>
		<Particle mass="1.007947"/>
		<Particle mass="1.007947"/>
		<Particle mass="1.007947"/>
		<Particle mass="14.00672"/>
		<Particle mass="1.007947"/>
		<Particle mass="12.01078"/>
		<Particle mass="1.007947"/>
		<Particle mass="1.007947"/>
		<Particle mass="12.01078"/>
		<Particle mass="15.99943"/>
		<Particle mass="14.00672"/>
		<Particle mass="1.007947"/>
		<Particle mass="12.01078"/>
		<Particle mass="1.007947"/>
		<Particle mass="12.01078"/>
		<Particle mass="15.99943"/>
		<Particle mass="12.01078"/>
		<Particle mass="1.007947"/>
		<Particle mass="15.99943"/>
		<Particle mass="1.007947"/>
		<Particle mass="12.01078"/>
		<Particle mass="1.007947"/>
		<Particle mass="1.007947"/>
		<Particle mass="1.007947"/>
		<Particle mass="14.00672"/>
		<Particle mass="1.007947"/>
		<Particle mass="12.01078"/>
		<Particle mass="1.007947"/>
		<Particle mass="12.01078"/>
		<Particle mass="15.99943"/>
		<Particle mass="12.01078"/>
		<Particle mass="1.007947"/>
		<Particle mass="1.007947"/>
		<Particle mass="12.01078"/>
		<Particle mass="12.01078"/>
		<Particle mass="1.007947"/>
		<Particle mass="12.01078"/>
		<Particle mass="14.00672"/>
		<Particle mass="1.007947"/>
		<Particle mass="12.01078"/>
		<Particle mass="12.01078"/>
		<Particle mass="1.007947"/>
		<Particle mass="12.01078"/>
		<Particle mass="1.007947"/>
		<Particle mass="12.01078"/>
		<Particle mass="1.007947"/>
		<Particle mass="12.01078"/>
		<Particle mass="1.007947"/>
		<Particle mass="14.00672"/>
		<Particle mass="1.007947"/>
		<Particle mass="12.01078"/>
		<Particle mass="1.007947"/>
		<Particle mass="1.007947"/>
		<Particle mass="12.01078"/>
		<Particle mass="15.99943"/>
		<Particle mass="15.99943"/>
	</Particles>
	<Constraints>
		<Constraint d=".101" p1="0" p2="1"/>
		<Constraint d=".101" p1="0" p2="2"/>
		<Constraint d=".101" p1="0" p2="3"/>
		<Constraint d=".109" p1="4" p2="5"/>
		<Constraint d=".109" p1="4" p2="6"/>
		<Constraint d=".101" p1="9" p2="10"/>
		<Constraint d=".109" p1="11" p2="12"/>
		<Constraint d=".109" p1="15" p2="16"/>
		<Constraint d=".109" p1="15" p2="17"/>
		<Constraint d=".108" p1="19" p2="20"/>
		<Constraint d=".108" p1="21" p2="22"/>
		<Constraint d=".108" p1="23" p2="24"/>
		<Constraint d=".108" p1="25" p2="26"/>
		<Constraint d=".096" p1="28" p2="29"/>
		<Constraint d=".101" p1="30" p2="31"/>
		<Constraint d=".109" p1="32" p2="33"/>
		<Constraint d=".109" p1="36" p2="37"/>
		<Constraint d=".109" p1="36" p2="38"/>
		<Constraint d=".109" p1="43" p2="44"/>
		<Constraint d=".109" p1="47" p2="48"/>
		<Constraint d=".109" p1="47" p2="49"/>
		<Constraint d=".109" p1="50" p2="51"/>
		<Constraint d=".109" p1="50" p2="52"/>
		<Constraint d=".109" p1="53" p2="54"/>
		<Constraint d=".109" p1="53" p2="55"/>
		<Constraint d=".101" p1="56" p2="57"/>
		<Constraint d=".109" p1="58" p2="59"/>
		<Constraint d=".109" p1="62" p2="63"/>
		<Constraint d=".109" p1="62" p2="64"/>
		<Constraint d=".109" p1="65" p2="66"/>
		<Constraint d=".109" p1="65" p2="67"/>
		<Constraint d=".101" p1="71" p2="72"/>
		<Constraint d=".109" p1="73" p2="74"/>
		<Constraint d=".109" p1="77" p2="78"/>
		<Constraint d=".096" p1="79" p2="80"/>
		<Constraint d=".109" p1="81" p2="82"/>
		<Constraint d=".109" p1="81" p2="83"/>
		<Constraint d=".109" p1="81" p2="84"/>
		<Constraint d=".101" p1="85" p2="86"/>
		<Constraint d=".109" p1="87" p2="88"/>
		<Constraint d=".109" p1="87" p2="89"/>
		<Constraint d=".101" p1="92" p2="93"/>
		<Constraint d=".109" p1="94" p2="95"/>
		<Constraint d=".109" p1="98" p2="99"/>
		<Constraint d=".096" p1="100" p2="101"/>
		<Constraint d=".109" p1="102" p2="103"/>
		<Constraint d=".109" p1="102" p2="104"/>
		<Constraint d=".109" p1="102" p2="105"/>
		<Constraint d=".101" p1="106" p2="107"/>
		<Constraint d=".109" p1="108" p2="109"/>
		<Constraint d=".109" p1="112" p2="113"/>
		<Constraint d=".109" p1="112" p2="114"/>
		<Constraint d=".108" p1="116" p2="117"/>
		<Constraint d=".101" p1="119" p2="120"/>
		<Constraint d=".108" p1="122" p2="123"/>
		<Constraint d=".108" p1="124" p2="125"/>
		<Constraint d=".108" p1="126" p2="127"/>
		<Constraint d=".108" p1="128" p2="129"/>
		<Constraint d=".101" p1="130" p2="131"/>
		<Constraint d=".109" p1="132" p2="133"/>
		<Constraint d=".109" p1="132" p2="134"/>
	</Constraints>
	<Forces>
		<Force forceGroup="0" name="HarmonicBondForce" type="HarmonicBondForce" usesPeriodic="0" version="2">
			<Bonds>
				<Bond d=".1522" k="265265.6" p1="7" p2="4"/>
				<Bond d=".1229" k="476976" p1="7" p2="8"/>
				<Bond d=".1471" k="307105.6" p1="4" p2="0"/>
				<Bond d=".1335" k="410032" p1="7" p2="9"/>
				<Bond d=".1522" k="265265.6" p1="13" p2="11"/>
				<Bond d=".1229" k="476976" p1="13" p2="14"/>
				<Bond d=".1526" k="259408" p1="11" p2="15"/>
				<Bond d=".1449" k="282001.6" p1="11" p2="9"/>
				<Bond d=".151" k="265265.6" p1="15" p2="18"/>
				<Bond d=".14" k="392459.2" p1="19" p2="23"/>
				<Bond d=".14" k="392459.2" p1="19" p2="18"/>
				<Bond d=".14" k="392459.2" p1="21" p2="25"/>
				<Bond d=".14" k="392459.2" p1="21" p2="18"/>
				<Bond d=".1409" k="392459.2" p1="23" p2="27"/>
				<Bond d=".1409" k="392459.2" p1="25" p2="27"/>
				<Bond d=".1364" k="376560" p1="27" p2="28"/>
				<Bond d=".1335" k="410032" p1="13" p2="30"/>
				<Bond d=".1522" k="265265.6" p1="34" p2="32"/>
				<Bond d=".1229" k="476976" p1="34" p2="35"/>
				<Bond d=".1526" k="259408" p1="32" p2="36"/>
				<Bond d=".1449" k="282001.6" p1="32" p2="30"/>
				<Bond d=".1522" k="265265.6" p1="36" p2="39"/>
				<Bond d=".125" k="548940.8" p1="39" p2="40"/>
				<Bond d=".125" k="548940.8" p1="39" p2="41"/>
				<Bond d=".1335" k="410032" p1="34" p2="42"/>
				<Bond d=".1522" k="265265.6" p1="45" p2="43"/>
				<Bond d=".1229" k="476976" p1="45" p2="46"/>
				<Bond d=".1526" k="259408" p1="43" p2="47"/>
				<Bond d=".1449" k="282001.6" p1="43" p2="42"/>
				<Bond d=".1526" k="259408" p1="47" p2="50"/>
				<Bond d=".1526" k="259408" p1="53" p2="50"/>
				<Bond d=".1449" k="282001.6" p1="53" p2="42"/>
				<Bond d=".1335" k="410032" p1="45" p2="56"/>
				<Bond d=".1522" k="265265.6" p1="60" p2="58"/>
				<Bond d=".1229" k="476976" p1="60" p2="61"/>
				<Bond d=".1526" k="259408" p1="58" p2="62"/>
				<Bond d=".1449" k="282001.6" p1="58" p2="56"/>
				<Bond d=".1526" k="259408" p1="62" p2="65"/>
				<Bond d=".1522" k="265265.6" p1="68" p2="65"/>
				<Bond d=".125" k="548940.8" p1="68" p2="69"/>
				<Bond d=".125" k="548940.8" p1="68" p2="70"/>
				<Bond d=".1335" k="410032" p1="60" p2="71"/>
				<Bond d=".1522" k="265265.6" p1="75" p2="73"/>
				<Bond d=".1229" k="476976" p1="75" p2="76"/>
				<Bond d=".1526" k="259408" p1="73" p2="77"/>
				<Bond d=".1449" k="282001.6" p1="73" p2="71"/>
				<Bond d=".1526" k="259408" p1="77" p2="81"/>
				<Bond d=".141" k="267776" p1="77" p2="79"/>
				<Bond d=".1335" k="410032" p1="75" p2="85"/>
				<Bond d=".1522" k="265265.6" p1="90" p2="87"/>
				<Bond d=".1229" k="476976" p1="90" p2="91"/>
				<Bond d=".1449" k="282001.6" p1="87" p2="85"/>
				<Bond d=".1335" k="410032" p1="90" p2="92"/>
				<Bond d=".1522" k="265265.6" p1="96" p2="94"/>
				<Bond d=".1229" k="476976" p1="96" p2="97"/>
				<Bond d=".1526" k="259408" p1="94" p2="98"/>
				<Bond d=".1449" k="282001.6" p1="94" p2="92"/>
				<Bond d=".1526" k="259408" p1="98" p2="102"/>
				<Bond d=".141" k="267776" p1="98" p2="100"/>
				<Bond d=".1335" k="410032" p1="96" p2="106"/>
				<Bond d=".1522" k="265265.6" p1="110" p2="108"/>
				<Bond d=".1229" k="476976" p1="110" p2="111"/>
				<Bond d=".1526" k="259408" p1="108" p2="112"/>
				<Bond d=".1449" k="282001.6" p1="108" p2="106"/>
				<Bond d=".1495" k="265265.6" p1="112" p2="115"/>
				<Bond d=".1352" k="456892.8" p1="116" p2="115"/>
				<Bond d=".1381" k="357313.6" p1="116" p2="119"/>
				<Bond d=".1419" k="374049.6" p1="118" p2="121"/>
				<Bond d=".1404" k="392459.2" p1="118" p2="122"/>
				<Bond d=".1459" k="324678.4" p1="118" p2="115"/>
				<Bond d=".14" k="392459.2" p1="121" p2="124"/>
				<Bond d=".138" k="358150.4" p1="121" p2="119"/>
				<Bond d=".14" k="392459.2" p1="122" p2="126"/>
				<Bond d=".14" k="392459.2" p1="128" p2="124"/>
				<Bond d=".14" k="392459.2" p1="128" p2="126"/>
				<Bond d=".1335" k="410032" p1="110" p2="130"/>
				<Bond d=".1522" k="265265.6" p1="135" p2="132"/>
				<Bond d=".125" k="548940.8" p1="135" p2="136"/>
				<Bond d=".125" k="548940.8" p1="135" p2="137"/>
				<Bond d=".1449" k="282001.6" p1="132" p2="130"/>
			</Bonds>
		</Force>
		<Force forceGroup="0" name="PeriodicTorsionForce" type="PeriodicTorsionForce" usesPeriodic="0" version="2">
			<Torsions>
				<Torsion k=".650844444444" p1="1" p2="0" p3="4" p4="5" periodicity="3" phase="0"/>
				<Torsion k=".650844444444" p1="1" p2="0" p3="4" p4="6" periodicity="3" phase="0"/>
				<Torsion k=".650844444444" p1="1" p2="0" p3="4" p4="7" periodicity="3" phase="0"/>
				<Torsion k=".650844444444" p1="2" p2="0" p3="4" p4="5" periodicity="3" phase="0"/>
				<Torsion k=".650844444444" p1="2" p2="0" p3="4" p4="6" periodicity="3" phase="0"/>
				<Torsion k=".650844444444" p1="2" p2="0" p3="4" p4="7" periodicity="3" phase="0"/>
				<Torsion k=".650844444444" p1="3" p2="0" p3="4" p4="5" periodicity="3" phase="0"/>
				<Torsion k=".650844444444" p1="3" p2="0" p3="4" p4="6" periodicity="3" phase="0"/>
				<Torsion k=".650844444444" p1="3" p2="0" p3="4" p4="7" periodicity="3" phase="0"/>
				<Torsion k="10.46" p1="4" p2="7" p3="9" p4="10" periodicity="2" phase="3.14159265359"/>
				<Torsion k="10.46" p1="4" p2="7" p3="9" p4="11" periodicity="2" phase="3.14159265359"/>
				<Torsion k="1.75728" p1="7" p2="9" p3="11" p4="13" periodicity="3" phase="0"/>
				<Torsion k="1.12968" p1="7" p2="9" p3="11" p4="13" periodicity="2" phase="0"/>
				<Torsion k="1.6736" p1="7" p2="9" p3="11" p4="15" periodicity="3" phase="0"/>
				<Torsion k="8.368" p1="7" p2="9" p3="11" p4="15" periodicity="2" phase="0"/>
				<Torsion k="8.368" p1="7" p2="9" p3="11" p4="15" periodicity="1" phase="0"/>
				<Torsion k="10.46" p1="8" p2="7" p3="9" p4="10" periodicity="2" phase="3.14159265359"/>
				<Torsion k="8.368" p1="8" p2="7" p3="9" p4="10" periodicity="1" phase="0"/>
				<Torsion k="10.46" p1="8" p2="7" p3="9" p4="11" periodicity="2" phase="3.14159265359"/>
				<Torsion k="2.3012" p1="9" p2="11" p3="13" p4="30" periodicity="3" phase="3.14159265359"/>
				<Torsion k="6.61072" p1="9" p2="11" p3="13" p4="30" periodicity="2" phase="3.14159265359"/>
				<Torsion k="1.8828" p1="9" p2="11" p3="13" p4="30" periodicity="1" phase="3.14159265359"/>
				<Torsion k=".650844444444" p1="9" p2="11" p3="15" p4="16" periodicity="3" phase="0"/>
				<Torsion k=".650844444444" p1="9" p2="11" p3="15" p4="17" periodicity="3" phase="0"/>
				<Torsion k=".650844444444" p1="9" p2="11" p3="15" p4="18" periodicity="3" phase="0"/>
				<Torsion k="10.46" p1="11" p2="13" p3="30" p4="31" periodicity="2" phase="3.14159265359"/>
				<Torsion k="10.46" p1="11" p2="13" p3="30" p4="32" periodicity="2" phase="3.14159265359"/>
				<Torsion k="3.3472" p1="12" p2="11" p3="13" p4="14" periodicity="1" phase="0"/>
				<Torsion k=".33472" p1="12" p2="11" p3="13" p4="14" periodicity="3" phase="3.14159265359"/>
				<Torsion k=".650844444444" p1="12" p2="11" p3="15" p4="16" periodicity="3" phase="0"/>
				<Torsion k=".650844444444" p1="12" p2="11" p3="15" p4="17" periodicity="3" phase="0"/>
				<Torsion k=".650844444444" p1="12" p2="11" p3="15" p4="18" periodicity="3" phase="0"/>
				<Torsion k=".650844444444" p1="13" p2="11" p3="15" p4="16" periodicity="3" phase="0"/>
				<Torsion k=".650844444444" p1="13" p2="11" p3="15" p4="17" periodicity="3" phase="0"/>
				<Torsion k=".650844444444" p1="13" p2="11" p3="15" p4="18" periodicity="3" phase="0"/>
				<Torsion k="1.75728" p1="13" p2="30" p3="32" p4="34" periodicity="3" phase="0"/>
				<Torsion k="1.12968" p1="13" p2="30" p3="32" p4="34" periodicity="2" phase="0"/>
				<Torsion k="1.6736" p1="13" p2="30" p3="32" p4="36" periodicity="3" phase="0"/>
				<Torsion k="8.368" p1="13" p2="30" p3="32" p4="36" periodicity="2" phase="0"/>
				<Torsion k="8.368" p1="13" p2="30" p3="32" p4="36" periodicity="1" phase="0"/>
				<Torsion k="10.46" p1="14" p2="13" p3="30" p4="31" periodicity="2" phase="3.14159265359"/>
				<Torsion k="8.368" p1="14" p2="13" p3="30" p4="31" periodicity="1" phase="0"/>
				<Torsion k="10.46" p1="14" p2="13" p3="30" p4="32" periodicity="2" phase="3.14159265359"/>
				<Torsion k="1.6736" p1="15" p2="11" p3="13" p4="30" periodicity="3" phase="0"/>
				<Torsion k=".8368" p1="15" p2="11" p3="13" p4="30" periodicity="2" phase="0"/>
				<Torsion k=".8368" p1="15" p2="11" p3="13" p4="30" periodicity="1" phase="0"/>
				<Torsion k="15.167" p1="15" p2="18" p3="19" p4="20" periodicity="2" phase="3.14159265359"/>
				<Torsion k="15.167" p1="15" p2="18" p3="19" p4="23" periodicity="2" phase="3.14159265359"/>
				<Torsion k="15.167" p1="15" p2="18" p3="21" p4="22" periodicity="2" phase="3.14159265359"/>
				<Torsion k="15.167" p1="15" p2="18" p3="21" p4="25" periodicity="2" phase="3.14159265359"/>
				<Torsion k="15.167" p1="18" p2="19" p3="23" p4="24" periodicity="2" phase="3.14159265359"/>
				<Torsion k="15.167" p1="18" p2="19" p3="23" p4="27" periodicity="2" phase="3.14159265359"/>
				<Torsion k="15.167" p1="18" p2="21" p3="25" p4="26" periodicity="2" phase="3.14159265359"/>
				<Torsion k="15.167" p1="18" p2="21" p3="25" p4="27" periodicity="2" phase="3.14159265359"/>
				<Torsion k="15.167" p1="19" p2="18" p3="21" p4="22" periodicity="2" phase="3.14159265359"/>
				<Torsion k="15.167" p1="19" p2="18" p3="21" p4="25" periodicity="2" phase="3.14159265359"/>
				<Torsion k="15.167" p1="19" p2="23" p3="27" p4="25" periodicity="2" phase="3.14159265359"/>
				<Torsion k="15.167" p1="19" p2="23" p3="27" p4="28" periodicity="2" phase="3.14159265359"/>
				<Torsion k="15.167" p1="20" p2="19" p3="18" p4="21" periodicity="2" phase="3.14159265359"/>
				<Torsion k="15.167" p1="20" p2="19" p3="23" p4="24" periodicity="2" phase="3.14159265359"/>
				<Torsion k="15.167" p1="20" p2="19" p3="23" p4="27" periodicity="2" phase="3.14159265359"/>
				<Torsion k="15.167" p1="21" p2="18" p3="19" p4="23" periodicity="2" phase="3.14159265359"/>
				<Torsion k="15.167" p1="21" p2="25" p3="27" p4="23" periodicity="2" phase="3.14159265359"/>
				<Torsion k="15.167" p1="21" p2="25" p3="27" p4="28" periodicity="2" phase="3.14159265359"/>
				<Torsion k="15.167" p1="22" p2="21" p3="25" p4="26" periodicity="2" phase="3.14159265359"/>
				<Torsion k="15.167" p1="22" p2="21" p3="25" p4="27" periodicity="2" phase="3.14159265359"/>
				<Torsion k="15.167" p1="23" p2="27" p3="25" p4="26" periodicity="2" phase="3.14159265359"/>
				<Torsion k="9.6232" p1="23" p2="27" p3="28" p4="29" periodicity="2" phase="3.14159265359"/>
				<Torsion k="15.167" p1="24" p2="23" p3="27" p4="25" periodicity="2" phase="3.14159265359"/>
				<Torsion k="15.167" p1="24" p2="23" p3="27" p4="28" periodicity="2" phase="3.14159265359"/>
				<Torsion k="9.6232" p1="25" p2="27" p3="28" p4="29" periodicity="2" phase="3.14159265359"/>
				<Torsion k="15.167" p1="26" p2="25" p3="27" p4="28" periodicity="2" phase="3.14159265359"/>
				<Torsion k="2.3012" p1="30" p2="32" p3="34" p4="42" periodicity="3" phase="3.14159265359"/>
				<Torsion k="6.61072" p1="30" p2="32" p3="34" p4="42" periodicity="2" phase="3.14159265359"/>
				<Torsion k="1.8828" p1="30" p2="32" p3="34" p4="42" periodicity="1" phase="3.14159265359"/>
				<Torsion k=".650844444444" p1="30" p2="32" p3="36" p4="37" periodicity="3" phase="0"/>
				<Torsion k=".650844444444" p1="30" p2="32" p3="36" p4="38" periodicity="3" phase="0"/>
				<Torsion k=".8900943276" p1="30" p2="32" p3="36" p4="39" periodicity="6" phase="3.14159265359"/>
				<Torsion k=".9694328" p1="30" p2="32" p3="36" p4="39" periodicity="5" phase="0"/>
				<Torsion k="1.7685768" p1="30" p2="32" p3="36" p4="39" periodicity="4" phase="0"/>
				<Torsion k=".0284512" p1="30" p2="32" p3="36" p4="39" periodicity="3" phase="3.14159265359"/>
				<Torsion k="4.9802152" p1="30" p2="32" p3="36" p4="39" periodicity="2" phase="3.14159265359"/>
				<Torsion k="11.0256768" p1="30" p2="32" p3="36" p4="39" periodicity="1" phase="3.14159265359"/>
				<Torsion k="10.46" p1="32" p2="34" p3="42" p4="43" periodicity="2" phase="3.14159265359"/>
				<Torsion k="10.46" p1="32" p2="34" p3="42" p4="53" periodicity="2" phase="3.14159265359"/>
				<Torsion k=".05545009176" p1="32" p2="36" p3="39" p4="40" periodicity="6" phase="3.14159265359"/>
				<Torsion k=".5757184" p1="32" p2="36" p3="39" p4="40" periodicity="4" phase="3.14159265359"/>
				<Torsion k="1.8543488" p1="32" p2="36" p3="39" p4="40" periodicity="2" phase="3.14159265359"/>
				<Torsion k=".05545009176" p1="32" p2="36" p3="39" p4="41" periodicity="6" phase="3.14159265359"/>
				<Torsion k=".5757184" p1="32" p2="36" p3="39" p4="41" periodicity="4" phase="3.14159265359"/>
				<Torsion k="1.8543488" p1="32" p2="36" p3="39" p4="41" periodicity="2" phase="3.14159265359"/>
				<Torsion k="3.3472" p1="33" p2="32" p3="34" p4="35" periodicity="1" phase="0"/>
				<Torsion k=".33472" p1="33" p2="32" p3="34" p4="35" periodicity="3" phase="3.14159265359"/>
				<Torsion k=".650844444444" p1="33" p2="32" p3="36" p4="37" periodicity="3" phase="0"/>
				<Torsion k=".650844444444" p1="33" p2="32" p3="36" p4="38" periodicity="3" phase="0"/>
				<Torsion k=".650844444444" p1="33" p2="32" p3="36" p4="39" periodicity="3" phase="0"/>
				<Torsion k=".650844444444" p1="34" p2="32" p3="36" p4="37" periodicity="3" phase="0"/>
				<Torsion k=".650844444444" p1="34" p2="32" p3="36" p4="38" periodicity="3" phase="0"/>
				<Torsion k=".650844444444" p1="34" p2="32" p3="36" p4="39" periodicity="3" phase="0"/>
				<Torsion k="1.75728" p1="34" p2="42" p3="43" p4="45" periodicity="3" phase="0"/>
				<Torsion k="1.12968" p1="34" p2="42" p3="43" p4="45" periodicity="2" phase="0"/>
				<Torsion k="1.6736" p1="34" p2="42" p3="43" p4="47" periodicity="3" phase="0"/>
				<Torsion k="8.368" p1="34" p2="42" p3="43" p4="47" periodicity="2" phase="0"/>
				<Torsion k="8.368" p1="34" p2="42" p3="43" p4="47" periodicity="1" phase="0"/>
				<Torsion k="1.6736" p1="34" p2="42" p3="53" p4="50" periodicity="3" phase="0"/>
				<Torsion k="8.368" p1="34" p2="42" p3="53" p4="50" periodicity="2" phase="0"/>
				<Torsion k="8.368" p1="34" p2="42" p3="53" p4="50" periodicity="1" phase="0"/>
				<Torsion k="10.46" p1="35" p2="34" p3="42" p4="43" periodicity="2" phase="3.14159265359"/>
				<Torsion k="10.46" p1="35" p2="34" p3="42" p4="53" periodicity="2" phase="3.14159265359"/>
				<Torsion k="1.6736" p1="36" p2="32" p3="34" p4="42" periodicity="3" phase="0"/>
				<Torsion k=".8368" p1="36" p2="32" p3="34" p4="42" periodicity="2" phase="0"/>
				<Torsion k=".8368" p1="36" p2="32" p3="34" p4="42" periodicity="1" phase="0"/>
				<Torsion k="2.3012" p1="42" p2="43" p3="45" p4="56" periodicity="3" phase="3.14159265359"/>
				<Torsion k="6.61072" p1="42" p2="43" p3="45" p4="56" periodicity="2" phase="3.14159265359"/>
				<Torsion k="1.8828" p1="42" p2="43" p3="45" p4="56" periodicity="1" phase="3.14159265359"/>
				<Torsion k=".650844444444" p1="42" p2="43" p3="47" p4="48" periodicity="3" phase="0"/>
				<Torsion k=".650844444444" p1="42" p2="43" p3="47" p4="49" periodicity="3" phase="0"/>
				<Torsion k=".650844444444" p1="42" p2="43" p3="47" p4="50" periodicity="3" phase="0"/>
				<Torsion k=".650844444444" p1="42" p2="53" p3="50" p4="47" periodicity="3" phase="0"/>
				<Torsion k=".650844444444" p1="42" p2="53" p3="50" p4="51" periodicity="3" phase="0"/>
				<Torsion k=".650844444444" p1="42" p2="53" p3="50" p4="52" periodicity="3" phase="0"/>
				<Torsion k="10.46" p1="43" p2="45" p3="56" p4="57" periodicity="2" phase="3.14159265359"/>
				<Torsion k="10.46" p1="43" p2="45" p3="56" p4="58" periodicity="2" phase="3.14159265359"/>
				<Torsion k=".66944" p1="43" p2="47" p3="50" p4="51" periodicity="3" phase="0"/>
				<Torsion k=".66944" p1="43" p2="47" p3="50" p4="52" periodicity="3" phase="0"/>
				<Torsion k=".75312" p1="43" p2="47" p3="50" p4="53" periodicity="3" phase="0"/>
				<Torsion k="1.046" p1="43" p2="47" p3="50" p4="53" periodicity="2" phase="3.14159265359"/>
				<Torsion k=".8368" p1="43" p2="47" p3="50" p4="53" periodicity="1" phase="3.14159265359"/>
				<Torsion k="3.3472" p1="44" p2="43" p3="45" p4="46" periodicity="1" phase="0"/>
				<Torsion k=".33472" p1="44" p2="43" p3="45" p4="46" periodicity="3" phase="3.14159265359"/>
				<Torsion k=".650844444444" p1="44" p2="43" p3="47" p4="48" periodicity="3" phase="0"/>
				<Torsion k=".650844444444" p1="44" p2="43" p3="47" p4="49" periodicity="3" phase="0"/>
				<Torsion k=".650844444444" p1="44" p2="43" p3="47" p4="50" periodicity="3" phase="0"/>
				<Torsion k=".650844444444" p1="45" p2="43" p3="47" p4="48" periodicity="3" phase="0"/>
				<Torsion k=".650844444444" p1="45" p2="43" p3="47" p4="49" periodicity="3" phase="0"/>
				<Torsion k=".650844444444" p1="45" p2="43" p3="47" p4="50" periodicity="3" phase="0"/>
				<Torsion k="1.75728" p1="45" p2="56" p3="58" p4="60" periodicity="3" phase="0"/>
				<Torsion k="1.12968" p1="45" p2="56" p3="58" p4="60" periodicity="2" phase="0"/>
				<Torsion k="1.6736" p1="45" p2="56" p3="58" p4="62" periodicity="3" phase="0"/>
				<Torsion k="8.368" p1="45" p2="56" p3="58" p4="62" periodicity="2" phase="0"/>
				<Torsion k="8.368" p1="45" p2="56" p3="58" p4="62" periodicity="1" phase="0"/>
				<Torsion k="10.46" p1="46" p2="45" p3="56" p4="57" periodicity="2" phase="3.14159265359"/>
				<Torsion k="8.368" p1="46" p2="45" p3="56" p4="57" periodicity="1" phase="0"/>
				<Torsion k="10.46" p1="46" p2="45" p3="56" p4="58" periodicity="2" phase="3.14159265359"/>
				<Torsion k="1.6736" p1="47" p2="43" p3="45" p4="56" periodicity="3" phase="0"/>
				<Torsion k=".8368" p1="47" p2="43" p3="45" p4="56" periodicity="2" phase="0"/>
				<Torsion k=".8368" p1="47" p2="43" p3="45" p4="56" periodicity="1" phase="0"/>
				<Torsion k=".650844444444" p1="47" p2="50" p3="53" p4="54" periodicity="3" phase="0"/>
				<Torsion k=".650844444444" p1="47" p2="50" p3="53" p4="55" periodicity="3" phase="0"/>
				<Torsion k=".6276" p1="48" p2="47" p3="50" p4="51" periodicity="3" phase="0"/>
				<Torsion k=".6276" p1="48" p2="47" p3="50" p4="52" periodicity="3" phase="0"/>
				<Torsion k=".66944" p1="48" p2="47" p3="50" p4="53" periodicity="3" phase="0"/>
				<Torsion k=".6276" p1="49" p2="47" p3="50" p4="51" periodicity="3" phase="0"/>
				<Torsion k=".6276" p1="49" p2="47" p3="50" p4="52" periodicity="3" phase="0"/>
				<Torsion k=".66944" p1="49" p2="47" p3="50" p4="53" periodicity="3" phase="0"/>
				<Torsion k=".650844444444" p1="51" p2="50" p3="53" p4="54" periodicity="3" phase="0"/>
				<Torsion k=".650844444444" p1="51" p2="50" p3="53" p4="55" periodicity="3" phase="0"/>
				<Torsion k=".650844444444" p1="52" p2="50" p3="53" p4="54" periodicity="3" phase="0"/>
				<Torsion k=".650844444444" p1="52" p2="50" p3="53" p4="55" periodicity="3" phase="0"/>
				<Torsion k="2.3012" p1="56" p2="58" p3="60" p4="71" periodicity="3" phase="3.14159265359"/>
				<Torsion k="6.61072" p1="56" p2="58" p3="60" p4="71" periodicity="2" phase="3.14159265359"/>
				<Torsion k="1.8828" p1="56" p2="58" p3="60" p4="71" periodicity="1" phase="3.14159265359"/>
				<Torsion k=".650844444444" p1="56" p2="58" p3="62" p4="63" periodicity="3" phase="0"/>
				<Torsion k=".650844444444" p1="56" p2="58" p3="62" p4="64" periodicity="3" phase="0"/>
				<Torsion k=".650844444444" p1="56" p2="58" p3="62" p4="65" periodicity="3" phase="0"/>
				<Torsion k="10.46" p1="58" p2="60" p3="71" p4="72" periodicity="2" phase="3.14159265359"/>
				<Torsion k="10.46" p1="58" p2="60" p3="71" p4="73" periodicity="2" phase="3.14159265359"/>
				<Torsion k=".66944" p1="58" p2="62" p3="65" p4="66" periodicity="3" phase="0"/>
				<Torsion k=".66944" p1="58" p2="62" p3="65" p4="67" periodicity="3" phase="0"/>
				<Torsion k=".650844444444" p1="58" p2="62" p3="65" p4="68" periodicity="3" phase="0"/>
				<Torsion k="3.3472" p1="59" p2="58" p3="60" p4="61" periodicity="1" phase="0"/>
				<Torsion k=".33472" p1="59" p2="58" p3="60" p4="61" periodicity="3" phase="3.14159265359"/>
				<Torsion k=".650844444444" p1="59" p2="58" p3="62" p4="63" periodicity="3" phase="0"/>
				<Torsion k=".650844444444" p1="59" p2="58" p3="62" p4="64" periodicity="3" phase="0"/>
				<Torsion k=".650844444444" p1="59" p2="58" p3="62" p4="65" periodicity="3" phase="0"/>
				<Torsion k=".650844444444" p1="60" p2="58" p3="62" p4="63" periodicity="3" phase="0"/>
				<Torsion k=".650844444444" p1="60" p2="58" p3="62" p4="64" periodicity="3" phase="0"/>
				<Torsion k=".650844444444" p1="60" p2="58" p3="62" p4="65" periodicity="3" phase="0"/>
				<Torsion k="1.75728" p1="60" p2="71" p3="73" p4="75" periodicity="3" phase="0"/>
				<Torsion k="1.12968" p1="60" p2="71" p3="73" p4="75" periodicity="2" phase="0"/>
				<Torsion k="1.6736" p1="60" p2="71" p3="73" p4="77" periodicity="3" phase="0"/>
				<Torsion k="8.368" p1="60" p2="71" p3="73" p4="77" periodicity="2" phase="0"/>
				<Torsion k="8.368" p1="60" p2="71" p3="73" p4="77" periodicity="1" phase="0"/>
				<Torsion k="10.46" p1="61" p2="60" p3="71" p4="72" periodicity="2" phase="3.14159265359"/>
				<Torsion k="8.368" p1="61" p2="60" p3="71" p4="72" periodicity="1" phase="0"/>
				<Torsion k="10.46" p1="61" p2="60" p3="71" p4="73" periodicity="2" phase="3.14159265359"/>
				<Torsion k="1.6736" p1="62" p2="58" p3="60" p4="71" periodicity="3" phase="0"/>
				<Torsion k=".8368" p1="62" p2="58" p3="60" p4="71" periodicity="2" phase="0"/>
				<Torsion k=".8368" p1="62" p2="58" p3="60" p4="71" periodicity="1" phase="0"/>
				<Torsion k=".6276" p1="63" p2="62" p3="65" p4="66" periodicity="3" phase="0"/>
				<Torsion k=".6276" p1="63" p2="62" p3="65" p4="67" periodicity="3" phase="0"/>
				<Torsion k=".650844444444" p1="63" p2="62" p3="65" p4="68" periodicity="3" phase="0"/>
				<Torsion k=".6276" p1="64" p2="62" p3="65" p4="66" periodicity="3" phase="0"/>
				<Torsion k=".6276" p1="64" p2="62" p3="65" p4="67" periodicity="3" phase="0"/>
				<Torsion k=".650844444444" p1="64" p2="62" p3="65" p4="68" periodicity="3" phase="0"/>
				<Torsion k="2.3012" p1="71" p2="73" p3="75" p4="85" periodicity="3" phase="3.14159265359"/>
				<Torsion k="6.61072" p1="71" p2="73" p3="75" p4="85" periodicity="2" phase="3.14159265359"/>
				<Torsion k="1.8828" p1="71" p2="73" p3="75" p4="85" periodicity="1" phase="3.14159265359"/>
				<Torsion k=".650844444444" p1="71" p2="73" p3="77" p4="78" periodicity="3" phase="0"/>
				<Torsion k=".650844444444" p1="71" p2="73" p3="77" p4="79" periodicity="3" phase="0"/>
				<Torsion k=".650844444444" p1="71" p2="73" p3="77" p4="81" periodicity="3" phase="0"/>
				<Torsion k="10.46" p1="73" p2="75" p3="85" p4="86" periodicity="2" phase="3.14159265359"/>
				<Torsion k="10.46" p1="73" p2="75" p3="85" p4="87" periodicity="2" phase="3.14159265359"/>
				<Torsion k=".66944" p1="73" p2="77" p3="79" p4="80" periodicity="3" phase="0"/>
				<Torsion k="1.046" p1="73" p2="77" p3="79" p4="80" periodicity="1" phase="0"/>
				<Torsion k=".66944" p1="73" p2="77" p3="81" p4="82" periodicity="3" phase="0"/>
				<Torsion k=".66944" p1="73" p2="77" p3="81" p4="83" periodicity="3" phase="0"/>
				<Torsion k=".66944" p1="73" p2="77" p3="81" p4="84" periodicity="3" phase="0"/>
				<Torsion k="3.3472" p1="74" p2="73" p3="75" p4="76" periodicity="1" phase="0"/>
				<Torsion k=".33472" p1="74" p2="73" p3="75" p4="76" periodicity="3" phase="3.14159265359"/>
				<Torsion k=".650844444444" p1="74" p2="73" p3="77" p4="78" periodicity="3" phase="0"/>
				<Torsion k="1.046" p1="74" p2="73" p3="77" p4="79" periodicity="1" phase="0"/>
				<Torsion k=".650844444444" p1="74" p2="73" p3="77" p4="81" periodicity="3" phase="0"/>
				<Torsion k=".650844444444" p1="75" p2="73" p3="77" p4="78" periodicity="3" phase="0"/>
				<Torsion k=".650844444444" p1="75" p2="73" p3="77" p4="79" periodicity="3" phase="0"/>
				<Torsion k=".650844444444" p1="75" p2="73" p3="77" p4="81" periodicity="3" phase="0"/>
				<Torsion k="1.75728" p1="75" p2="85" p3="87" p4="90" periodicity="3" phase="0"/>
				<Torsion k="1.12968" p1="75" p2="85" p3="87" p4="90" periodicity="2" phase="0"/>
				<Torsion k="10.46" p1="76" p2="75" p3="85" p4="86" periodicity="2" phase="3.14159265359"/>
				<Torsion k="8.368" p1="76" p2="75" p3="85" p4="86" periodicity="1" phase="0"/>
				<Torsion k="10.46" p1="76" p2="75" p3="85" p4="87" periodicity="2" phase="3.14159265359"/>
				<Torsion k="1.6736" p1="77" p2="73" p3="75" p4="85" periodicity="3" phase="0"/>
				<Torsion k=".8368" p1="77" p2="73" p3="75" p4="85" periodicity="2" phase="0"/>
				<Torsion k=".8368" p1="77" p2="73" p3="75" p4="85" periodicity="1" phase="0"/>
				<Torsion k=".697333333333" p1="78" p2="77" p3="79" p4="80" periodicity="3" phase="0"/>
				<Torsion k=".650844444444" p1="78" p2="77" p3="81" p4="82" periodicity="3" phase="0"/>
				<Torsion k=".650844444444" p1="78" p2="77" p3="81" p4="83" periodicity="3" phase="0"/>
				<Torsion k=".650844444444" p1="78" p2="77" p3="81" p4="84" periodicity="3" phase="0"/>
				<Torsion k="1.046" p1="79" p2="77" p3="81" p4="82" periodicity="1" phase="0"/>
				<Torsion k="1.046" p1="79" p2="77" p3="81" p4="83" periodicity="1" phase="0"/>
				<Torsion k="1.046" p1="79" p2="77" p3="81" p4="84" periodicity="1" phase="0"/>
				<Torsion k=".66944" p1="80" p2="79" p3="77" p4="81" periodicity="3" phase="0"/>
				<Torsion k="1.046" p1="80" p2="79" p3="77" p4="81" periodicity="1" phase="0"/>
				<Torsion k="2.3012" p1="85" p2="87" p3="90" p4="92" periodicity="3" phase="3.14159265359"/>
				<Torsion k="6.61072" p1="85" p2="87" p3="90" p4="92" periodicity="2" phase="3.14159265359"/>
				<Torsion k="1.8828" p1="85" p2="87" p3="90" p4="92" periodicity="1" phase="3.14159265359"/>
				<Torsion k="10.46" p1="87" p2="90" p3="92" p4="93" periodicity="2" phase="3.14159265359"/>
				<Torsion k="10.46" p1="87" p2="90" p3="92" p4="94" periodicity="2" phase="3.14159265359"/>
				<Torsion k="3.3472" p1="88" p2="87" p3="90" p4="91" periodicity="1" phase="0"/>
				<Torsion k=".33472" p1="88" p2="87" p3="90" p4="91" periodicity="3" phase="3.14159265359"/>
				<Torsion k="3.3472" p1="89" p2="87" p3="90" p4="91" periodicity="1" phase="0"/>
				<Torsion k=".33472" p1="89" p2="87" p3="90" p4="91" periodicity="3" phase="3.14159265359"/>
				<Torsion k="1.75728" p1="90" p2="92" p3="94" p4="96" periodicity="3" phase="0"/>
				<Torsion k="1.12968" p1="90" p2="92" p3="94" p4="96" periodicity="2" phase="0"/>
				<Torsion k="1.6736" p1="90" p2="92" p3="94" p4="98" periodicity="3" phase="0"/>
				<Torsion k="8.368" p1="90" p2="92" p3="94" p4="98" periodicity="2" phase="0"/>
				<Torsion k="8.368" p1="90" p2="92" p3="94" p4="98" periodicity="1" phase="0"/>
				<Torsion k="10.46" p1="91" p2="90" p3="92" p4="93" periodicity="2" phase="3.14159265359"/>
				<Torsion k="8.368" p1="91" p2="90" p3="92" p4="93" periodicity="1" phase="0"/>
				<Torsion k="10.46" p1="91" p2="90" p3="92" p4="94" periodicity="2" phase="3.14159265359"/>
				<Torsion k="2.3012" p1="92" p2="94" p3="96" p4="106" periodicity="3" phase="3.14159265359"/>
				<Torsion k="6.61072" p1="92" p2="94" p3="96" p4="106" periodicity="2" phase="3.14159265359"/>
				<Torsion k="1.8828" p1="92" p2="94" p3="96" p4="106" periodicity="1" phase="3.14159265359"/>
				<Torsion k=".650844444444" p1="92" p2="94" p3="98" p4="99" periodicity="3" phase="0"/>
				<Torsion k=".650844444444" p1="92" p2="94" p3="98" p4="100" periodicity="3" phase="0"/>
				<Torsion k=".650844444444" p1="92" p2="94" p3="98" p4="102" periodicity="3" phase="0"/>
				<Torsion k="10.46" p1="94" p2="96" p3="106" p4="107" periodicity="2" phase="3.14159265359"/>
				<Torsion k="10.46" p1="94" p2="96" p3="106" p4="108" periodicity="2" phase="3.14159265359"/>
				<Torsion k=".66944" p1="94" p2="98" p3="100" p4="101" periodicity="3" phase="0"/>
				<Torsion k="1.046" p1="94" p2="98" p3="100" p4="101" periodicity="1" phase="0"/>
				<Torsion k=".66944" p1="94" p2="98" p3="102" p4="103" periodicity="3" phase="0"/>
				<Torsion k=".66944" p1="94" p2="98" p3="102" p4="104" periodicity="3" phase="0"/>
				<Torsion k=".66944" p1="94" p2="98" p3="102" p4="105" periodicity="3" phase="0"/>
				<Torsion k="3.3472" p1="95" p2="94" p3="96" p4="97" periodicity="1" phase="0"/>
				<Torsion k=".33472" p1="95" p2="94" p3="96" p4="97" periodicity="3" phase="3.14159265359"/>
				<Torsion k=".650844444444" p1="95" p2="94" p3="98" p4="99" periodicity="3" phase="0"/>
				<Torsion k="1.046" p1="95" p2="94" p3="98" p4="100" periodicity="1" phase="0"/>
				<Torsion k=".650844444444" p1="95" p2="94" p3="98" p4="102" periodicity="3" phase="0"/>
				<Torsion k=".650844444444" p1="96" p2="94" p3="98" p4="99" periodicity="3" phase="0"/>
				<Torsion k=".650844444444" p1="96" p2="94" p3="98" p4="100" periodicity="3" phase="0"/>
				<Torsion k=".650844444444" p1="96" p2="94" p3="98" p4="102" periodicity="3" phase="0"/>
				<Torsion k="1.75728" p1="96" p2="106" p3="108" p4="110" periodicity="3" phase="0"/>
				<Torsion k="1.12968" p1="96" p2="106" p3="108" p4="110" periodicity="2" phase="0"/>
				<Torsion k="1.6736" p1="96" p2="106" p3="108" p4="112" periodicity="3" phase="0"/>
				<Torsion k="8.368" p1="96" p2="106" p3="108" p4="112" periodicity="2" phase="0"/>
				<Torsion k="8.368" p1="96" p2="106" p3="108" p4="112" periodicity="1" phase="0"/>
				<Torsion k="10.46" p1="97" p2="96" p3="106" p4="107" periodicity="2" phase="3.14159265359"/>
				<Torsion k="8.368" p1="97" p2="96" p3="106" p4="107" periodicity="1" phase="0"/>
				<Torsion k="10.46" p1="97" p2="96" p3="106" p4="108" periodicity="2" phase="3.14159265359"/>
				<Torsion k="1.6736" p1="98" p2="94" p3="96" p4="106" periodicity="3" phase="0"/>
				<Torsion k=".8368" p1="98" p2="94" p3="96" p4="106" periodicity="2" phase="0"/>
				<Torsion k=".8368" p1="98" p2="94" p3="96" p4="106" periodicity="1" phase="0"/>
				<Torsion k=".697333333333" p1="99" p2="98" p3="100" p4="101" periodicity="3" phase="0"/>
				<Torsion k=".650844444444" p1="99" p2="98" p3="102" p4="103" periodicity="3" phase="0"/>
				<Torsion k=".650844444444" p1="99" p2="98" p3="102" p4="104" periodicity="3" phase="0"/>
				<Torsion k=".650844444444" p1="99" p2="98" p3="102" p4="105" periodicity="3" phase="0"/>
				<Torsion k="1.046" p1="100" p2="98" p3="102" p4="103" periodicity="1" phase="0"/>
				<Torsion k="1.046" p1="100" p2="98" p3="102" p4="104" periodicity="1" phase="0"/>
				<Torsion k="1.046" p1="100" p2="98" p3="102" p4="105" periodicity="1" phase="0"/>
				<Torsion k=".66944" p1="101" p2="100" p3="98" p4="102" periodicity="3" phase="0"/>
				<Torsion k="1.046" p1="101" p2="100" p3="98" p4="102" periodicity="1" phase="0"/>
				<Torsion k="2.3012" p1="106" p2="108" p3="110" p4="130" periodicity="3" phase="3.14159265359"/>
				<Torsion k="6.61072" p1="106" p2="108" p3="110" p4="130" periodicity="2" phase="3.14159265359"/>
				<Torsion k="1.8828" p1="106" p2="108" p3="110" p4="130" periodicity="1" phase="3.14159265359"/>
				<Torsion k=".650844444444" p1="106" p2="108" p3="112" p4="113" periodicity="3" phase="0"/>
				<Torsion k=".650844444444" p1="106" p2="108" p3="112" p4="114" periodicity="3" phase="0"/>
				<Torsion k=".650844444444" p1="106" p2="108" p3="112" p4="115" periodicity="3" phase="0"/>
				<Torsion k="10.46" p1="108" p2="110" p3="130" p4="131" periodicity="2" phase="3.14159265359"/>
				<Torsion k="10.46" p1="108" p2="110" p3="130" p4="132" periodicity="2" phase="3.14159265359"/>
				<Torsion k="3.3472" p1="109" p2="108" p3="110" p4="111" periodicity="1" phase="0"/>
				<Torsion k=".33472" p1="109" p2="108" p3="110" p4="111" periodicity="3" phase="3.14159265359"/>
				<Torsion k=".650844444444" p1="109" p2="108" p3="112" p4="113" periodicity="3" phase="0"/>
				<Torsion k=".650844444444" p1="109" p2="108" p3="112" p4="114" periodicity="3" phase="0"/>
				<Torsion k=".650844444444" p1="109" p2="108" p3="112" p4="115" periodicity="3" phase="0"/>
				<Torsion k=".650844444444" p1="110" p2="108" p3="112" p4="113" periodicity="3" phase="0"/>
				<Torsion k=".650844444444" p1="110" p2="108" p3="112" p4="114" periodicity="3" phase="0"/>
				<Torsion k=".650844444444" p1="110" p2="108" p3="112" p4="115" periodicity="3" phase="0"/>
				<Torsion k="1.75728" p1="110" p2="130" p3="132" p4="135" periodicity="3" phase="0"/>
				<Torsion k="1.12968" p1="110" p2="130" p3="132" p4="135" periodicity="2" phase="0"/>
				<Torsion k="10.46" p1="111" p2="110" p3="130" p4="131" periodicity="2" phase="3.14159265359"/>
				<Torsion k="8.368" p1="111" p2="110" p3="130" p4="131" periodicity="1" phase="0"/>
				<Torsion k="10.46" p1="111" p2="110" p3="130" p4="132" periodicity="2" phase="3.14159265359"/>
				<Torsion k="1.6736" p1="112" p2="108" p3="110" p4="130" periodicity="3" phase="0"/>
				<Torsion k=".8368" p1="112" p2="108" p3="110" p4="130" periodicity="2" phase="0"/>
				<Torsion k=".8368" p1="112" p2="108" p3="110" p4="130" periodicity="1" phase="0"/>
				<Torsion k="27.3006" p1="112" p2="115" p3="116" p4="117" periodicity="2" phase="3.14159265359"/>
				<Torsion k="27.3006" p1="112" p2="115" p3="116" p4="119" periodicity="2" phase="3.14159265359"/>
				<Torsion k="7.0082" p1="112" p2="115" p3="118" p4="121" periodicity="2" phase="3.14159265359"/>
				<Torsion k="7.0082" p1="112" p2="115" p3="118" p4="122" periodicity="2" phase="3.14159265359"/>
				<Torsion k="6.276" p1="115" p2="116" p3="119" p4="120" periodicity="2" phase="3.14159265359"/>
				<Torsion k="6.276" p1="115" p2="116" p3="119" p4="121" periodicity="2" phase="3.14159265359"/>
				<Torsion k="12.552" p1="115" p2="118" p3="121" p4="119" periodicity="2" phase="3.14159265359"/>
				<Torsion k="12.552" p1="115" p2="118" p3="121" p4="124" periodicity="2" phase="3.14159265359"/>
				<Torsion k="14.644" p1="115" p2="118" p3="122" p4="123" periodicity="2" phase="3.14159265359"/>
				<Torsion k="14.644" p1="115" p2="118" p3="122" p4="126" periodicity="2" phase="3.14159265359"/>
				<Torsion k="7.0082" p1="116" p2="115" p3="118" p4="121" periodicity="2" phase="3.14159265359"/>
				<Torsion k="7.0082" p1="116" p2="115" p3="118" p4="122" periodicity="2" phase="3.14159265359"/>
				<Torsion k="6.3806" p1="116" p2="119" p3="121" p4="118" periodicity="2" phase="3.14159265359"/>
				<Torsion k="6.3806" p1="116" p2="119" p3="121" p4="124" periodicity="2" phase="3.14159265359"/>
				<Torsion k="27.3006" p1="117" p2="116" p3="115" p4="118" periodicity="2" phase="3.14159265359"/>
				<Torsion k="6.276" p1="117" p2="116" p3="119" p4="120" periodicity="2" phase="3.14159265359"/>
				<Torsion k="6.276" p1="117" p2="116" p3="119" p4="121" periodicity="2" phase="3.14159265359"/>
				<Torsion k="27.3006" p1="118" p2="115" p3="116" p4="119" periodicity="2" phase="3.14159265359"/>
				<Torsion k="6.3806" p1="118" p2="121" p3="119" p4="120" periodicity="2" phase="3.14159265359"/>
				<Torsion k="15.167" p1="118" p2="121" p3="124" p4="125" periodicity="2" phase="3.14159265359"/>
				<Torsion k="15.167" p1="118" p2="121" p3="124" p4="128" periodicity="2" phase="3.14159265359"/>
				<Torsion k="15.167" p1="118" p2="122" p3="126" p4="127" periodicity="2" phase="3.14159265359"/>
				<Torsion k="15.167" p1="118" p2="122" p3="126" p4="128" periodicity="2" phase="3.14159265359"/>
				<Torsion k="12.552" p1="119" p2="121" p3="118" p4="122" periodicity="2" phase="3.14159265359"/>
				<Torsion k="15.167" p1="119" p2="121" p3="124" p4="125" periodicity="2" phase="3.14159265359"/>
				<Torsion k="15.167" p1="119" p2="121" p3="124" p4="128" periodicity="2" phase="3.14159265359"/>
				<Torsion k="6.3806" p1="120" p2="119" p3="121" p4="124" periodicity="2" phase="3.14159265359"/>
				<Torsion k="14.644" p1="121" p2="118" p3="122" p4="123" periodicity="2" phase="3.14159265359"/>
				<Torsion k="14.644" p1="121" p2="118" p3="122" p4="126" periodicity="2" phase="3.14159265359"/>
				<Torsion k="15.167" p1="121" p2="124" p3="128" p4="126" periodicity="2" phase="3.14159265359"/>
				<Torsion k="15.167" p1="121" p2="124" p3="128" p4="129" periodicity="2" phase="3.14159265359"/>
				<Torsion k="12.552" p1="122" p2="118" p3="121" p4="124" periodicity="2" phase="3.14159265359"/>
				<Torsion k="15.167" p1="122" p2="126" p3="128" p4="124" periodicity="2" phase="3.14159265359"/>
				<Torsion k="15.167" p1="122" p2="126" p3="128" p4="129" periodicity="2" phase="3.14159265359"/>
				<Torsion k="15.167" p1="123" p2="122" p3="126" p4="127" periodicity="2" phase="3.14159265359"/>
				<Torsion k="15.167" p1="123" p2="122" p3="126" p4="128" periodicity="2" phase="3.14159265359"/>
				<Torsion k="15.167" p1="124" p2="128" p3="126" p4="127" periodicity="2" phase="3.14159265359"/>
				<Torsion k="15.167" p1="125" p2="124" p3="128" p4="126" periodicity="2" phase="3.14159265359"/>
				<Torsion k="15.167" p1="125" p2="124" p3="128" p4="129" periodicity="2" phase="3.14159265359"/>
				<Torsion k="15.167" p1="127" p2="126" p3="128" p4="129" periodicity="2" phase="3.14159265359"/>
				<Torsion k="43.932" p1="4" p2="9" p3="7" p4="8" periodicity="2" phase="3.14159265359"/>
				<Torsion k="4.6024" p1="7" p2="11" p3="9" p4="10" periodicity="2" phase="3.14159265359"/>
				<Torsion k="43.932" p1="11" p2="30" p3="13" p4="14" periodicity="2" phase="3.14159265359"/>
				<Torsion k="4.6024" p1="19" p2="21" p3="18" p4="15" periodicity="2" phase="3.14159265359"/>
				<Torsion k="4.6024" p1="18" p2="23" p3="19" p4="20" periodicity="2" phase="3.14159265359"/>
				<Torsion k="4.6024" p1="18" p2="25" p3="21" p4="22" periodicity="2" phase="3.14159265359"/>
				<Torsion k="4.6024" p1="19" p2="27" p3="23" p4="24" periodicity="2" phase="3.14159265359"/>
				<Torsion k="4.6024" p1="21" p2="27" p3="25" p4="26" periodicity="2" phase="3.14159265359"/>
				<Torsion k="4.6024" p1="23" p2="25" p3="27" p4="28" periodicity="2" phase="3.14159265359"/>
				<Torsion k="4.6024" p1="13" p2="32" p3="30" p4="31" periodicity="2" phase="3.14159265359"/>
				<Torsion k="43.932" p1="32" p2="42" p3="34" p4="35" periodicity="2" phase="3.14159265359"/>
				<Torsion k="43.932" p1="36" p2="40" p3="39" p4="41" periodicity="2" phase="3.14159265359"/>
				<Torsion k="4.184" p1="34" p2="43" p3="42" p4="53" periodicity="2" phase="3.14159265359"/>
				<Torsion k="43.932" p1="43" p2="56" p3="45" p4="46" periodicity="2" phase="3.14159265359"/>
				<Torsion k="4.6024" p1="45" p2="58" p3="56" p4="57" periodicity="2" phase="3.14159265359"/>
				<Torsion k="43.932" p1="58" p2="71" p3="60" p4="61" periodicity="2" phase="3.14159265359"/>
				<Torsion k="43.932" p1="65" p2="69" p3="68" p4="70" periodicity="2" phase="3.14159265359"/>
				<Torsion k="4.6024" p1="60" p2="73" p3="71" p4="72" periodicity="2" phase="3.14159265359"/>
				<Torsion k="43.932" p1="73" p2="85" p3="75" p4="76" periodicity="2" phase="3.14159265359"/>
				<Torsion k="4.6024" p1="75" p2="87" p3="85" p4="86" periodicity="2" phase="3.14159265359"/>
				<Torsion k="43.932" p1="87" p2="92" p3="90" p4="91" periodicity="2" phase="3.14159265359"/>
				<Torsion k="4.6024" p1="90" p2="94" p3="92" p4="93" periodicity="2" phase="3.14159265359"/>
				<Torsion k="43.932" p1="94" p2="106" p3="96" p4="97" periodicity="2" phase="3.14159265359"/>
				<Torsion k="4.6024" p1="96" p2="108" p3="106" p4="107" periodicity="2" phase="3.14159265359"/>
				<Torsion k="43.932" p1="108" p2="130" p3="110" p4="111" periodicity="2" phase="3.14159265359"/>
				<Torsion k="4.6024" p1="112" p2="118" p3="115" p4="116" periodicity="2" phase="3.14159265359"/>
				<Torsion k="4.6024" p1="115" p2="119" p3="116" p4="117" periodicity="2" phase="3.14159265359"/>
				<Torsion k="4.184" p1="116" p2="121" p3="119" p4="120" periodicity="2" phase="3.14159265359"/>
				<Torsion k="4.6024" p1="118" p2="126" p3="122" p4="123" periodicity="2" phase="3.14159265359"/>
				<Torsion k="4.6024" p1="121" p2="128" p3="124" p4="125" periodicity="2" phase="3.14159265359"/>
				<Torsion k="4.6024" p1="122" p2="128" p3="126" p4="127" periodicity="2" phase="3.14159265359"/>
				<Torsion k="4.6024" p1="124" p2="126" p3="128" p4="129" periodicity="2" phase="3.14159265359"/>
				<Torsion k="4.6024" p1="110" p2="132" p3="130" p4="131" periodicity="2" phase="3.14159265359"/>
				<Torsion k="43.932" p1="132" p2="136" p3="135" p4="137" periodicity="2" phase="3.14159265359"/>
			</Torsions>
		</Force>
		<Force alpha="0" cutoff="1" dispersionCorrection="1" ewaldTolerance=".0005" exceptionsUsePeriodic="0" forceGroup="0" includeDirectSpace="1" ljAlpha="0" ljnx="0" ljny="0" ljnz="0" method="0" name="NonbondedForce" nx="0" ny="0" nz="0" recipForceGroup="-1" rfDielectric="1" switchingDistance="-1" type="NonbondedForce" useSwitchingFunction="0" version="4">
			<GlobalParameters/>
			<ParticleOffsets/>
			<ExceptionOffsets/>
			<Particles>
				<Particle eps=".71128" q=".2943" sig=".324999852378"/>
				<Particle eps=".0656888" q=".1642" sig=".106907846177"/>
				<Particle eps=".0656888" q=".1642" sig=".106907846177"/>
				<Particle eps=".0656888" q=".1642" sig=".106907846177"/>
				<Particle eps=".4577296" q="-.01" sig=".339966950842"/>
				<Particle eps=".0656888" q=".0895" sig=".195997717991"/>
				<Particle eps=".0656888" q=".0895" sig=".195997717991"/>
				<Particle eps=".359824" q=".6163" sig=".339966950842"/>
				<Particle eps=".87864" q="-.5722" sig=".295992190115"/>
				<Particle eps=".71128" q="-.4157" sig=".324999852378"/>
				<Particle eps=".0656888" q=".2719" sig=".106907846177"/>
				<Particle eps=".4577296" q="-.0014" sig=".339966950842"/>
				<Particle eps=".0656888" q=".0876" sig=".247135304412"/>
				<Particle eps=".359824" q=".5973" sig=".339966950842"/>
				<Particle eps=".87864" q="-.5679" sig=".295992190115"/>
				<Particle eps=".4577296" q="-.0152" sig=".339966950842"/>
				<Particle eps=".0656888" q=".0295" sig=".264953278775"/>
				<Particle eps=".0656888" q=".0295" sig=".264953278775"/>
				<Particle eps=".359824" q="-.0011" sig=".339966950842"/>
				<Particle eps=".359824" q="-.1906" sig=".339966950842"/>
				<Particle eps=".06276" q=".1699" sig=".259964245953"/>
				<Particle eps=".359824" q="-.1906" sig=".339966950842"/>
				<Particle eps=".06276" q=".1699" sig=".259964245953"/>
				<Particle eps=".359824" q="-.2341" sig=".339966950842"/>
				<Particle eps=".06276" q=".1656" sig=".259964245953"/>
				<Particle eps=".359824" q="-.2341" sig=".339966950842"/>
				<Particle eps=".06276" q=".1656" sig=".259964245953"/>
				<Particle eps=".359824" q=".3226" sig=".339966950842"/>
				<Particle eps=".8803136" q="-.5579" sig=".306647338784"/>
				<Particle eps="0" q=".3992" sig="0"/>
				<Particle eps=".71128" q="-.5163" sig=".324999852378"/>
				<Particle eps=".0656888" q=".2936" sig=".106907846177"/>
				<Particle eps=".4577296" q=".0381" sig=".339966950842"/>
				<Particle eps=".0656888" q=".088" sig=".247135304412"/>
				<Particle eps=".359824" q=".5366" sig=".339966950842"/>
				<Particle eps=".87864" q="-.5819" sig=".295992190115"/>
				<Particle eps=".4577296" q="-.0303" sig=".339966950842"/>
				<Particle eps=".0656888" q="-.0122" sig=".264953278775"/>
				<Particle eps=".0656888" q="-.0122" sig=".264953278775"/>
				<Particle eps=".359824" q=".7994" sig=".339966950842"/>
				<Particle eps=".87864" q="-.8014" sig=".295992190115"/>
				<Particle eps=".87864" q="-.8014" sig=".295992190115"/>
				<Particle eps=".71128" q="-.2548" sig=".324999852378"/>
				<Particle eps=".4577296" q="-.0266" sig=".339966950842"/>
				<Particle eps=".0656888" q=".0641" sig=".247135304412"/>
				<Particle eps=".359824" q=".5896" sig=".339966950842"/>
				<Particle eps=".87864" q="-.5748" sig=".295992190115"/>
				<Particle eps=".4577296" q="-.007" sig=".339966950842"/>
				<Particle eps=".0656888" q=".0253" sig=".264953278775"/>
				<Particle eps=".0656888" q=".0253" sig=".264953278775"/>
				<Particle eps=".4577296" q=".0189" sig=".339966950842"/>
				<Particle eps=".0656888" q=".0213" sig=".264953278775"/>
				<Particle eps=".0656888" q=".0213" sig=".264953278775"/>
				<Particle eps=".4577296" q=".0192" sig=".339966950842"/>
				<Particle eps=".0656888" q=".0391" sig=".247135304412"/>
				<Particle eps=".0656888" q=".0391" sig=".247135304412"/>
				<Particle eps=".71128" q="-.5163" sig=".324999852378"/>
				<Particle eps=".0656888" q=".2936" sig=".106907846177"/>
				<Particle eps=".4577296" q=".0397" sig=".339966950842"/>
				<Particle eps=".0656888" q=".1105" sig=".247135304412"/>
				<Particle eps=".359824" q=".5366" sig=".339966950842"/>
				<Particle eps=".87864" q="-.5819" sig=".295992190115"/>
				<Particle eps=".4577296" q=".056" sig=".339966950842"/>
				<Particle eps=".0656888" q="-.0173" sig=".264953278775"/>
				<Particle eps=".0656888" q="-.0173" sig=".264953278775"/>
				<Particle eps=".4577296" q=".0136" sig=".339966950842"/>
				<Particle eps=".0656888" q="-.0425" sig=".264953278775"/>
				<Particle eps=".0656888" q="-.0425" sig=".264953278775"/>
				<Particle eps=".359824" q=".8054" sig=".339966950842"/>
				<Particle eps=".87864" q="-.8188" sig=".295992190115"/>
				<Particle eps=".87864" q="-.8188" sig=".295992190115"/>
				<Particle eps=".71128" q="-.4157" sig=".324999852378"/>
				<Particle eps=".0656888" q=".2719" sig=".106907846177"/>
				<Particle eps=".4577296" q="-.0389" sig=".339966950842"/>
				<Particle eps=".0656888" q=".1007" sig=".247135304412"/>
				<Particle eps=".359824" q=".5973" sig=".339966950842"/>
				<Particle eps=".87864" q="-.5679" sig=".295992190115"/>
				<Particle eps=".4577296" q=".3654" sig=".339966950842"/>
				<Particle eps=".0656888" q=".0043" sig=".247135304412"/>
				<Particle eps=".8803136" q="-.6761" sig=".306647338784"/>
				<Particle eps="0" q=".4102" sig="0"/>
				<Particle eps=".4577296" q="-.2438" sig=".339966950842"/>
				<Particle eps=".0656888" q=".0642" sig=".264953278775"/>
				<Particle eps=".0656888" q=".0642" sig=".264953278775"/>
				<Particle eps=".0656888" q=".0642" sig=".264953278775"/>
				<Particle eps=".71128" q="-.4157" sig=".324999852378"/>
				<Particle eps=".0656888" q=".2719" sig=".106907846177"/>
				<Particle eps=".4577296" q="-.0252" sig=".339966950842"/>
				<Particle eps=".0656888" q=".0698" sig=".247135304412"/>
				<Particle eps=".0656888" q=".0698" sig=".247135304412"/>
				<Particle eps=".359824" q=".5973" sig=".339966950842"/>
				<Particle eps=".87864" q="-.5679" sig=".295992190115"/>
				<Particle eps=".71128" q="-.4157" sig=".324999852378"/>
				<Particle eps=".0656888" q=".2719" sig=".106907846177"/>
				<Particle eps=".4577296" q="-.0389" sig=".339966950842"/>
				<Particle eps=".0656888" q=".1007" sig=".247135304412"/>
				<Particle eps=".359824" q=".5973" sig=".339966950842"/>
				<Particle eps=".87864" q="-.5679" sig=".295992190115"/>
				<Particle eps=".4577296" q=".3654" sig=".339966950842"/>
				<Particle eps=".0656888" q=".0043" sig=".247135304412"/>
				<Particle eps=".8803136" q="-.6761" sig=".306647338784"/>
				<Particle eps="0" q=".4102" sig="0"/>
				<Particle eps=".4577296" q="-.2438" sig=".339966950842"/>
				<Particle eps=".0656888" q=".0642" sig=".264953278775"/>
				<Particle eps=".0656888" q=".0642" sig=".264953278775"/>
				<Particle eps=".0656888" q=".0642" sig=".264953278775"/>
				<Particle eps=".71128" q="-.4157" sig=".324999852378"/>
				<Particle eps=".0656888" q=".2719" sig=".106907846177"/>
				<Particle eps=".4577296" q="-.0275" sig=".339966950842"/>
				<Particle eps=".0656888" q=".1123" sig=".247135304412"/>
				<Particle eps=".359824" q=".5973" sig=".339966950842"/>
				<Particle eps=".87864" q="-.5679" sig=".295992190115"/>
				<Particle eps=".4577296" q="-.005" sig=".339966950842"/>
				<Particle eps=".0656888" q=".0339" sig=".264953278775"/>
				<Particle eps=".0656888" q=".0339" sig=".264953278775"/>
				<Particle eps=".359824" q="-.1415" sig=".339966950842"/>
				<Particle eps=".359824" q="-.1638" sig=".339966950842"/>
				<Particle eps=".06276" q=".2062" sig=".251055258772"/>
				<Particle eps=".359824" q=".1243" sig=".339966950842"/>
				<Particle eps=".71128" q="-.3418" sig=".324999852378"/>
				<Particle eps=".0656888" q=".3412" sig=".106907846177"/>
				<Particle eps=".359824" q=".138" sig=".339966950842"/>
				<Particle eps=".359824" q="-.2387" sig=".339966950842"/>
				<Particle eps=".06276" q=".17" sig=".259964245953"/>
				<Particle eps=".359824" q="-.2601" sig=".339966950842"/>
				<Particle eps=".06276" q=".1572" sig=".259964245953"/>
				<Particle eps=".359824" q="-.1972" sig=".339966950842"/>
				<Particle eps=".06276" q=".1447" sig=".259964245953"/>
				<Particle eps=".359824" q="-.1134" sig=".339966950842"/>
				<Particle eps=".06276" q=".1417" sig=".259964245953"/>
				<Particle eps=".71128" q="-.3821" sig=".324999852378"/>
				<Particle eps=".0656888" q=".2681" sig=".106907846177"/>
				<Particle eps=".4577296" q="-.2493" sig=".339966950842"/>
				<Particle eps=".0656888" q=".1056" sig=".247135304412"/>
				<Particle eps=".0656888" q=".1056" sig=".247135304412"/>
				<Particle eps=".359824" q=".7231" sig=".339966950842"/>
				<Particle eps=".87864" q="-.7855" sig=".295992190115"/>
				<Particle eps=".87864" q="-.7855" sig=".295992190115"/>
			</Particles>
			<Exceptions>
				<Exception eps="0" p1="0" p2="1" q="0" sig="1"/>
				<Exception eps="0" p1="0" p2="2" q="0" sig="1"/>
				<Exception eps="0" p1="1" p2="2" q="0" sig="1"/>
				<Exception eps="0" p1="0" p2="3" q="0" sig="1"/>
				<Exception eps="0" p1="1" p2="3" q="0" sig="1"/>
				<Exception eps="0" p1="2" p2="3" q="0" sig="1"/>
				<Exception eps="0" p1="0" p2="4" q="0" sig="1"/>
				<Exception eps="0" p1="1" p2="4" q="0" sig="1"/>
				<Exception eps="0" p1="2" p2="4" q="0" sig="1"/>
				<Exception eps="0" p1="3" p2="4" q="0" sig="1"/>
				<Exception eps="0" p1="0" p2="5" q="0" sig="1"/>
				<Exception eps=".0328444" p1="1" p2="5" q=".0122465784347" sig=".15145278208399998"/>
				<Exception eps=".0328444" p1="2" p2="5" q=".0122465784347" sig=".15145278208399998"/>
				<Exception eps=".0328444" p1="3" p2="5" q=".0122465784347" sig=".15145278208399998"/>
				<Exception eps="0" p1="4" p2="5" q="0" sig="1"/>
				<Exception eps="0" p1="0" p2="6" q="0" sig="1"/>
				<Exception eps=".0328444" p1="1" p2="6" q=".0122465784347" sig=".15145278208399998"/>
				<Exception eps=".0328444" p1="2" p2="6" q=".0122465784347" sig=".15145278208399998"/>
				<Exception eps=".0328444" p1="3" p2="6" q=".0122465784347" sig=".15145278208399998"/>
				<Exception eps="0" p1="4" p2="6" q="0" sig="1"/>
				<Exception eps="0" p1="5" p2="6" q="0" sig="1"/>
				<Exception eps="0" p1="0" p2="7" q="0" sig="1"/>
				<Exception eps=".0768706816204982" p1="1" p2="7" q=".08433034960118" sig=".2234373985095"/>
				<Exception eps=".0768706816204982" p1="2" p2="7" q=".08433034960118" sig=".2234373985095"/>
				<Exception eps=".0768706816204982" p1="3" p2="7" q=".08433034960118" sig=".2234373985095"/>
				<Exception eps="0" p1="4" p2="7" q="0" sig="1"/>
				<Exception eps="0" p1="5" p2="7" q="0" sig="1"/>
				<Exception eps="0" p1="6" p2="7" q="0" sig="1"/>
				<Exception eps=".3952717606912996" p1="0" p2="8" q="-.14033199386718" sig=".3104960212465"/>
				<Exception eps="0" p1="4" p2="8" q="0" sig="1"/>
				<Exception eps=".1201216125765884" p1="5" p2="8" q="-.0426765662627" sig=".24599495405299998"/>
				<Exception eps=".1201216125765884" p1="6" p2="8" q="-.0426765662627" sig=".24599495405299998"/>
				<Exception eps="0" p1="7" p2="8" q="0" sig="1"/>
				<Exception eps=".35564" p1="0" p2="9" q="-.10195038421983" sig=".324999852378"/>
				<Exception eps="0" p1="4" p2="9" q="0" sig="1"/>
				<Exception eps=".10807766844265286" p1="5" p2="9" q="-.031004279264949995" sig=".2604987851845"/>
				<Exception eps=".10807766844265286" p1="6" p2="9" q="-.031004279264949995" sig=".2604987851845"/>
				<Exception eps="0" p1="7" p2="9" q="0" sig="1"/>
				<Exception eps="0" p1="8" p2="9" q="0" sig="1"/>
				<Exception eps=".08670021359327786" p1="4" p2="10" q="-.0022658324269999998" sig=".2234373985095"/>
				<Exception eps="0" p1="7" p2="10" q="0" sig="1"/>
				<Exception eps=".1201216125765884" p1="8" p2="10" q="-.12965093147294" sig=".201450018146"/>
				<Exception eps="0" p1="9" p2="10" q="0" sig="1"/>
				<Exception eps=".2288648" p1="4" p2="11" q="1.1666661999999999e-05" sig=".339966950842"/>
				<Exception eps="0" p1="7" p2="11" q="0" sig="1"/>
				<Exception eps=".3170881327580709" p1="8" p2="11" q=".00066756639964" sig=".3179795704785"/>
				<Exception eps="0" p1="9" p2="11" q="0" sig="1"/>
				<Exception eps="0" p1="10" p2="11" q="0" sig="1"/>
				<Exception eps=".0768706816204982" p1="7" p2="12" q=".04498988200403999" sig=".293551127627"/>
				<Exception eps="0" p1="9" p2="12" q="0" sig="1"/>
				<Exception eps=".0328444" p1="10" p2="12" q=".019848692060519996" sig=".1770215752945"/>
				<Exception eps="0" p1="11" p2="12" q="0" sig="1"/>
				<Exception eps=".179912" p1="7" p2="13" q=".30676320229466997" sig=".339966950842"/>
				<Exception eps="0" p1="9" p2="13" q="0" sig="1"/>
				<Exception eps=".0768706816204982" p1="10" p2="13" q=".13533817086470998" sig=".2234373985095"/>
				<Exception eps="0" p1="11" p2="13" q="0" sig="1"/>
				<Exception eps="0" p1="12" p2="13" q="0" sig="1"/>
				<Exception eps=".3952717606912996" p1="9" p2="14" q=".19672994630798998" sig=".3104960212465"/>
				<Exception eps="0" p1="11" p2="14" q="0" sig="1"/>
				<Exception eps=".1201216125765884" p1="12" p2="14" q="-.04145668341731999" sig=".27156374726349997"/>
				<Exception eps="0" p1="13" p2="14" q="0" sig="1"/>
				<Exception eps=".20291752979375635" p1="7" p2="15" q="-.007806463544079999" sig=".339966950842"/>
				<Exception eps="0" p1="9" p2="15" q="0" sig="1"/>
				<Exception eps=".08670021359327786" p1="10" p2="15" q="-.0034440652890399995" sig=".2234373985095"/>
				<Exception eps="0" p1="11" p2="15" q="0" sig="1"/>
				<Exception eps="0" p1="12" p2="15" q="0" sig="1"/>
				<Exception eps="0" p1="13" p2="15" q="0" sig="1"/>
				<Exception eps=".3170881327580709" p1="14" p2="15" q=".007193397122639999" sig=".3179795704785"/>
				<Exception eps=".10807766844265286" p1="9" p2="16" q="-.01021928757895" sig=".2949765655765"/>
				<Exception eps="0" p1="11" p2="16" q="0" sig="1"/>
				<Exception eps=".0328444" p1="12" p2="16" q=".0021534991385999997" sig=".2560442915935"/>
				<Exception eps=".0768706816204982" p1="13" p2="16" q=".01468361912655" sig=".3024601148085"/>
				<Exception eps="0" p1="15" p2="16" q="0" sig="1"/>
				<Exception eps=".10807766844265286" p1="9" p2="17" q="-.01021928757895" sig=".2949765655765"/>
				<Exception eps="0" p1="11" p2="17" q="0" sig="1"/>
				<Exception eps=".0328444" p1="12" p2="17" q=".0021534991385999997" sig=".2560442915935"/>
				<Exception eps=".0768706816204982" p1="13" p2="17" q=".01468361912655" sig=".3024601148085"/>
				<Exception eps="0" p1="15" p2="17" q="0" sig="1"/>
				<Exception eps="0" p1="16" p2="17" q="0" sig="1"/>
				<Exception eps=".2529503976672106" p1="9" p2="18" q=".00038105818091" sig=".33248340161"/>
				<Exception eps="0" p1="11" p2="18" q="0" sig="1"/>
				<Exception eps=".0768706816204982" p1="12" p2="18" q="-8.029996788e-05" sig=".293551127627"/>
				<Exception eps=".179912" p1="13" p2="18" q="-.0005475247809900001" sig=".339966950842"/>
				<Exception eps="0" p1="15" p2="18" q="0" sig="1"/>
				<Exception eps="0" p1="16" p2="18" q="0" sig="1"/>
				<Exception eps="0" p1="17" p2="18" q="0" sig="1"/>
				<Exception eps=".20291752979375635" p1="11" p2="19" q=".00022236657772" sig=".339966950842"/>
				<Exception eps="0" p1="15" p2="19" q="0" sig="1"/>
				<Exception eps=".0768706816204982" p1="16" p2="19" q="-.0046855814591" sig=".3024601148085"/>
				<Exception eps=".0768706816204982" p1="17" p2="19" q="-.0046855814591" sig=".3024601148085"/>
				<Exception eps="0" p1="18" p2="19" q="0" sig="1"/>
				<Exception eps=".08474536815661372" p1="15" p2="20" q="-.00215206580584" sig=".29996559839750003"/>
				<Exception eps="0" p1="18" p2="20" q="0" sig="1"/>
				<Exception eps="0" p1="19" p2="20" q="0" sig="1"/>
				<Exception eps=".20291752979375635" p1="11" p2="21" q=".00022236657772" sig=".339966950842"/>
				<Exception eps="0" p1="15" p2="21" q="0" sig="1"/>
				<Exception eps=".0768706816204982" p1="16" p2="21" q="-.0046855814591" sig=".3024601148085"/>
				<Exception eps=".0768706816204982" p1="17" p2="21" q="-.0046855814591" sig=".3024601148085"/>
				<Exception eps="0" p1="18" p2="21" q="0" sig="1"/>
				<Exception eps="0" p1="19" p2="21" q="0" sig="1"/>
				<Exception eps=".07513746442354838" p1="20" p2="21" q="-.026985772539019997" sig=".29996559839750003"/>
				<Exception eps=".08474536815661372" p1="15" p2="22" q="-.00215206580584" sig=".29996559839750003"/>
				<Exception eps="0" p1="18" p2="22" q="0" sig="1"/>
				<Exception eps=".07513746442354838" p1="19" p2="22" q="-.026985772539019997" sig=".29996559839750003"/>
				<Exception eps="0" p1="21" p2="22" q="0" sig="1"/>
				<Exception eps=".20291752979375635" p1="15" p2="23" q=".00296526548056" sig=".339966950842"/>
				<Exception eps="0" p1="18" p2="23" q="0" sig="1"/>
				<Exception eps="0" p1="19" p2="23" q="0" sig="1"/>
				<Exception eps="0" p1="20" p2="23" q="0" sig="1"/>
				<Exception eps=".179912" p1="21" p2="23" q=".03718286846018" sig=".339966950842"/>
				<Exception eps=".07513746442354838" p1="18" p2="24" q="-.00015179993927999998" sig=".29996559839750003"/>
				<Exception eps="0" p1="19" p2="24" q="0" sig="1"/>
				<Exception eps=".03138" p1="20" p2="24" q=".023446190621519997" sig=".259964245953"/>
				<Exception eps="0" p1="23" p2="24" q="0" sig="1"/>
				<Exception eps=".20291752979375635" p1="15" p2="25" q=".00296526548056" sig=".339966950842"/>
				<Exception eps="0" p1="18" p2="25" q="0" sig="1"/>
				<Exception eps=".179912" p1="19" p2="25" q=".03718286846018" sig=".339966950842"/>
				<Exception eps="0" p1="21" p2="25" q="0" sig="1"/>
				<Exception eps="0" p1="22" p2="25" q="0" sig="1"/>
				<Exception eps="0" p1="23" p2="25" q="0" sig="1"/>
				<Exception eps=".07513746442354838" p1="24" p2="25" q="-.03230578707768" sig=".29996559839750003"/>
				<Exception eps=".07513746442354838" p1="18" p2="26" q="-.00015179993927999998" sig=".29996559839750003"/>
				<Exception eps="0" p1="21" p2="26" q="0" sig="1"/>
				<Exception eps=".03138" p1="22" p2="26" q=".023446190621519997" sig=".259964245953"/>
				<Exception eps=".07513746442354838" p1="23" p2="26" q="-.032305787077680004" sig=".29996559839750003"/>
				<Exception eps="0" p1="25" p2="26" q="0" sig="1"/>
				<Exception eps=".179912" p1="18" p2="27" q="-.00029571654838" sig=".339966950842"/>
				<Exception eps="0" p1="19" p2="27" q="0" sig="1"/>
				<Exception eps=".07513746442354838" p1="20" p2="27" q=".04567476506342" sig=".29996559839750003"/>
				<Exception eps="0" p1="21" p2="27" q="0" sig="1"/>
				<Exception eps=".07513746442354838" p1="22" p2="27" q=".04567476506342" sig=".29996559839750003"/>
				<Exception eps="0" p1="23" p2="27" q="0" sig="1"/>
				<Exception eps="0" p1="24" p2="27" q="0" sig="1"/>
				<Exception eps="0" p1="25" p2="27" q="0" sig="1"/>
				<Exception eps="0" p1="26" p2="27" q="0" sig="1"/>
				<Exception eps=".2814062724986776" p1="19" p2="28" q=".08861308122141998" sig=".32330714481300005"/>
				<Exception eps=".2814062724986776" p1="21" p2="28" q=".08861308122141998" sig=".32330714481300005"/>
				<Exception eps="0" p1="23" p2="28" q="0" sig="1"/>
				<Exception eps=".11752497770261434" p1="24" p2="28" q="-.07699016920391999" sig=".2833057923685"/>
				<Exception eps="0" p1="25" p2="28" q="0" sig="1"/>
				<Exception eps=".11752497770261434" p1="26" p2="28" q="-.07699016920391999" sig=".2833057923685"/>
				<Exception eps="0" p1="27" p2="28" q="0" sig="1"/>
				<Exception eps="0" p1="23" p2="29" q="-.07787723551576001" sig=".169983475421"/>
				<Exception eps="0" p1="25" p2="29" q="-.07787723551576001" sig=".169983475421"/>
				<Exception eps="0" p1="27" p2="29" q="0" sig="1"/>
				<Exception eps="0" p1="28" p2="29" q="0" sig="1"/>
				<Exception eps=".35564" p1="9" p2="30" q=".17885485345803" sig=".324999852378"/>
				<Exception eps="0" p1="11" p2="30" q="0" sig="1"/>
				<Exception eps=".10807766844265286" p1="12" p2="30" q="-.03768988492404" sig=".28606757839499997"/>
				<Exception eps="0" p1="13" p2="30" q="0" sig="1"/>
				<Exception eps="0" p1="14" p2="30" q="0" sig="1"/>
				<Exception eps=".28529542140034425" p1="15" p2="30" q=".0065397973840799995" sig=".33248340161"/>
				<Exception eps=".08670021359327786" p1="11" p2="31" q="-.00034253319632000003" sig=".2234373985095"/>
				<Exception eps="0" p1="13" p2="31" q="0" sig="1"/>
				<Exception eps=".1201216125765884" p1="14" p2="31" q="-.13894614442152" sig=".201450018146"/>
				<Exception eps="0" p1="30" p2="31" q="0" sig="1"/>
				<Exception eps=".2288648" p1="11" p2="32" q="-4.444998222e-05" sig=".339966950842"/>
				<Exception eps="0" p1="13" p2="32" q="0" sig="1"/>
				<Exception eps=".3170881327580709" p1="14" p2="32" q="-.01803081778767" sig=".3179795704785"/>
				<Exception eps="0" p1="30" p2="32" q="0" sig="1"/>
				<Exception eps="0" p1="31" p2="32" q="0" sig="1"/>
				<Exception eps=".0768706816204982" p1="13" p2="33" q=".0438019824792" sig=".293551127627"/>
				<Exception eps="0" p1="30" p2="33" q="0" sig="1"/>
				<Exception eps=".0328444" p1="31" p2="33" q=".0215306580544" sig=".1770215752945"/>
				<Exception eps="0" p1="32" p2="33" q="0" sig="1"/>
				<Exception eps=".179912" p1="13" p2="34" q=".26709254316294" sig=".339966950842"/>
				<Exception eps="0" p1="30" p2="34" q="0" sig="1"/>
				<Exception eps=".0768706816204982" p1="31" p2="34" q=".13128808081808" sig=".2234373985095"/>
				<Exception eps="0" p1="32" p2="34" q="0" sig="1"/>
				<Exception eps="0" p1="33" p2="34" q="0" sig="1"/>
				<Exception eps=".3952717606912996" p1="30" p2="35" q=".25036237485501" sig=".3104960212465"/>
				<Exception eps="0" p1="32" p2="35" q="0" sig="1"/>
				<Exception eps=".1201216125765884" p1="33" p2="35" q="-.04267264959759999" sig=".27156374726349997"/>
				<Exception eps="0" p1="34" p2="35" q="0" sig="1"/>
				<Exception eps=".20291752979375635" p1="13" p2="36" q="-.015081818967270002" sig=".339966950842"/>
				<Exception eps="0" p1="30" p2="36" q="0" sig="1"/>
				<Exception eps=".08670021359327786" p1="31" p2="36" q="-.0074133970346400005" sig=".2234373985095"/>
				<Exception eps="0" p1="32" p2="36" q="0" sig="1"/>
				<Exception eps="0" p1="33" p2="36" q="0" sig="1"/>
				<Exception eps="0" p1="34" p2="36" q="0" sig="1"/>
				<Exception eps=".3170881327580709" p1="35" p2="36" q=".01469296912281" sig=".3179795704785"/>
				<Exception eps=".10807766844265286" p1="30" p2="37" q=".00524904790038" sig=".2949765655765"/>
				<Exception eps="0" p1="32" p2="37" q="0" sig="1"/>
				<Exception eps=".0328444" p1="33" p2="37" q="-.0008946663087999999" sig=".2560442915935"/>
				<Exception eps=".0768706816204982" p1="34" p2="37" q="-.00545543115116" sig=".3024601148085"/>
				<Exception eps="0" p1="36" p2="37" q="0" sig="1"/>
				<Exception eps=".10807766844265286" p1="30" p2="38" q=".00524904790038" sig=".2949765655765"/>
				<Exception eps="0" p1="32" p2="38" q="0" sig="1"/>
				<Exception eps=".0328444" p1="33" p2="38" q="-.0008946663087999999" sig=".2560442915935"/>
				<Exception eps=".0768706816204982" p1="34" p2="38" q="-.00545543115116" sig=".3024601148085"/>
				<Exception eps="0" p1="36" p2="38" q="0" sig="1"/>
				<Exception eps="0" p1="37" p2="38" q="0" sig="1"/>
				<Exception eps=".2529503976672106" p1="30" p2="39" q="-.34394171242326" sig=".33248340161"/>
				<Exception eps="0" p1="32" p2="39" q="0" sig="1"/>
				<Exception eps=".0768706816204982" p1="33" p2="39" q=".05862264321759999" sig=".293551127627"/>
				<Exception eps=".179912" p1="34" p2="39" q=".35746489034732" sig=".339966950842"/>
				<Exception eps="0" p1="36" p2="39" q="0" sig="1"/>
				<Exception eps="0" p1="37" p2="39" q="0" sig="1"/>
				<Exception eps="0" p1="38" p2="39" q="0" sig="1"/>
				<Exception eps=".3170881327580709" p1="32" p2="40" q="-.025444439822220003" sig=".3179795704785"/>
				<Exception eps="0" p1="36" p2="40" q="0" sig="1"/>
				<Exception eps=".1201216125765884" p1="37" p2="40" q=".008147563407640002" sig=".280472734445"/>
				<Exception eps=".1201216125765884" p1="38" p2="40" q=".008147563407640002" sig=".280472734445"/>
				<Exception eps="0" p1="39" p2="40" q="0" sig="1"/>
				<Exception eps=".3170881327580709" p1="32" p2="41" q="-.025444439822220003" sig=".3179795704785"/>
				<Exception eps="0" p1="36" p2="41" q="0" sig="1"/>
				<Exception eps=".1201216125765884" p1="37" p2="41" q=".008147563407640002" sig=".280472734445"/>
				<Exception eps=".1201216125765884" p1="38" p2="41" q=".008147563407640002" sig=".280472734445"/>
				<Exception eps="0" p1="39" p2="41" q="0" sig="1"/>
				<Exception eps="0" p1="40" p2="41" q="0" sig="1"/>
				<Exception eps=".35564" p1="30" p2="42" q=".10962765614892" sig=".324999852378"/>
				<Exception eps="0" p1="32" p2="42" q="0" sig="1"/>
				<Exception eps=".10807766844265286" p1="33" p2="42" q="-.0186853258592" sig=".28606757839499997"/>
				<Exception eps="0" p1="34" p2="42" q="0" sig="1"/>
				<Exception eps="0" p1="35" p2="42" q="0" sig="1"/>
				<Exception eps=".28529542140034425" p1="36" p2="42" q=".00643369742652" sig=".33248340161"/>
				<Exception eps=".2288648" p1="32" p2="43" q="-.0008445496621800001" sig=".339966950842"/>
				<Exception eps="0" p1="34" p2="43" q="0" sig="1"/>
				<Exception eps=".3170881327580709" p1="35" p2="43" q=".01289877817382" sig=".3179795704785"/>
				<Exception eps="0" p1="42" p2="43" q="0" sig="1"/>
				<Exception eps=".0768706816204982" p1="34" p2="44" q=".02866337186798" sig=".293551127627"/>
				<Exception eps="0" p1="42" p2="44" q="0" sig="1"/>
				<Exception eps="0" p1="43" p2="44" q="0" sig="1"/>
				<Exception eps=".179912" p1="34" p2="45" q=".26364936120688" sig=".339966950842"/>
				<Exception eps="0" p1="42" p2="45" q="0" sig="1"/>
				<Exception eps="0" p1="43" p2="45" q="0" sig="1"/>
				<Exception eps="0" p1="44" p2="45" q="0" sig="1"/>
				<Exception eps=".3952717606912996" p1="42" p2="46" q=".12204915118032" sig=".3104960212465"/>
				<Exception eps="0" p1="43" p2="46" q="0" sig="1"/>
				<Exception eps=".1201216125765884" p1="44" p2="46" q="-.03070388771844" sig=".27156374726349997"/>
				<Exception eps="0" p1="45" p2="46" q="0" sig="1"/>
				<Exception eps=".20291752979375635" p1="34" p2="47" q="-.0031301654145999996" sig=".339966950842"/>
				<Exception eps="0" p1="42" p2="47" q="0" sig="1"/>
				<Exception eps="0" p1="43" p2="47" q="0" sig="1"/>
				<Exception eps="0" p1="44" p2="47" q="0" sig="1"/>
				<Exception eps="0" p1="45" p2="47" q="0" sig="1"/>
				<Exception eps=".3170881327580709" p1="46" p2="47" q=".0033529986587999996" sig=".3179795704785"/>
				<Exception eps=".10807766844265286" p1="42" p2="48" q="-.00537203118452" sig=".2949765655765"/>
				<Exception eps="0" p1="43" p2="48" q="0" sig="1"/>
				<Exception eps=".0328444" p1="44" p2="48" q=".00135144112609" sig=".2560442915935"/>
				<Exception eps=".0768706816204982" p1="45" p2="48" q=".01243072836104" sig=".3024601148085"/>
				<Exception eps="0" p1="47" p2="48" q="0" sig="1"/>
				<Exception eps=".10807766844265286" p1="42" p2="49" q="-.00537203118452" sig=".2949765655765"/>
				<Exception eps="0" p1="43" p2="49" q="0" sig="1"/>
				<Exception eps=".0328444" p1="44" p2="49" q=".00135144112609" sig=".2560442915935"/>
				<Exception eps=".0768706816204982" p1="45" p2="49" q=".01243072836104" sig=".3024601148085"/>
				<Exception eps="0" p1="47" p2="49" q="0" sig="1"/>
				<Exception eps="0" p1="48" p2="49" q="0" sig="1"/>
				<Exception eps=".20291752979375635" p1="34" p2="50" q=".00845144661942" sig=".339966950842"/>
				<Exception eps="0" p1="42" p2="50" q="0" sig="1"/>
				<Exception eps="0" p1="43" p2="50" q="0" sig="1"/>
				<Exception eps=".08670021359327786" p1="44" p2="50" q=".0010095745961700001" sig=".293551127627"/>
				<Exception eps=".20291752979375635" p1="45" p2="50" q=".00928619628552" sig=".339966950842"/>
				<Exception eps="0" p1="47" p2="50" q="0" sig="1"/>
				<Exception eps="0" p1="48" p2="50" q="0" sig="1"/>
				<Exception eps="0" p1="49" p2="50" q="0" sig="1"/>
				<Exception eps=".10807766844265286" p1="42" p2="51" q="-.00452269819092" sig=".2949765655765"/>
				<Exception eps=".08670021359327786" p1="43" p2="51" q="-.00047214981114" sig=".3024601148085"/>
				<Exception eps="0" p1="47" p2="51" q="0" sig="1"/>
				<Exception eps=".0328444" p1="48" p2="51" q=".00044907482036999995" sig=".264953278775"/>
				<Exception eps=".0328444" p1="49" p2="51" q=".00044907482036999995" sig=".264953278775"/>
				<Exception eps="0" p1="50" p2="51" q="0" sig="1"/>
				<Exception eps=".10807766844265286" p1="42" p2="52" q="-.00452269819092" sig=".2949765655765"/>
				<Exception eps=".08670021359327786" p1="43" p2="52" q="-.00047214981114" sig=".3024601148085"/>
				<Exception eps="0" p1="47" p2="52" q="0" sig="1"/>
				<Exception eps=".0328444" p1="48" p2="52" q=".00044907482036999995" sig=".264953278775"/>
				<Exception eps=".0328444" p1="49" p2="52" q=".00044907482036999995" sig=".264953278775"/>
				<Exception eps="0" p1="50" p2="52" q="0" sig="1"/>
				<Exception eps="0" p1="51" p2="52" q="0" sig="1"/>
				<Exception eps=".2288648" p1="32" p2="53" q=".00060959975616" sig=".339966950842"/>
				<Exception eps="0" p1="34" p2="53" q="0" sig="1"/>
				<Exception eps=".3170881327580709" p1="35" p2="53" q="-.009310396275839999" sig=".3179795704785"/>
				<Exception eps="0" p1="42" p2="53" q="0" sig="1"/>
				<Exception eps="0" p1="43" p2="53" q="0" sig="1"/>
				<Exception eps=".08670021359327786" p1="44" p2="53" q=".00102559958976" sig=".293551127627"/>
				<Exception eps=".20291752979375635" p1="45" p2="53" q=".009433596226559999" sig=".339966950842"/>
				<Exception eps="0" p1="47" p2="53" q="0" sig="1"/>
				<Exception eps=".08670021359327786" p1="48" p2="53" q=".00040479983807999994" sig=".3024601148085"/>
				<Exception eps=".08670021359327786" p1="49" p2="53" q=".00040479983807999994" sig=".3024601148085"/>
				<Exception eps="0" p1="50" p2="53" q="0" sig="1"/>
				<Exception eps="0" p1="51" p2="53" q="0" sig="1"/>
				<Exception eps="0" p1="52" p2="53" q="0" sig="1"/>
				<Exception eps=".0768706816204982" p1="34" p2="54" q=".01748420967298" sig=".293551127627"/>
				<Exception eps="0" p1="42" p2="54" q="0" sig="1"/>
				<Exception eps=".08670021359327786" p1="43" p2="54" q="-.0008667163199800001" sig=".293551127627"/>
				<Exception eps=".08670021359327786" p1="47" p2="54" q="-.0002280832421" sig=".293551127627"/>
				<Exception eps="0" p1="50" p2="54" q="0" sig="1"/>
				<Exception eps=".0328444" p1="51" p2="54" q=".00069402472239" sig=".2560442915935"/>
				<Exception eps=".0328444" p1="52" p2="54" q=".00069402472239" sig=".2560442915935"/>
				<Exception eps="0" p1="53" p2="54" q="0" sig="1"/>
				<Exception eps=".0768706816204982" p1="34" p2="55" q=".01748420967298" sig=".293551127627"/>
				<Exception eps="0" p1="42" p2="55" q="0" sig="1"/>
				<Exception eps=".08670021359327786" p1="43" p2="55" q="-.0008667163199800001" sig=".293551127627"/>
				<Exception eps=".08670021359327786" p1="47" p2="55" q="-.0002280832421" sig=".293551127627"/>
				<Exception eps="0" p1="50" p2="55" q="0" sig="1"/>
				<Exception eps=".0328444" p1="51" p2="55" q=".00069402472239" sig=".2560442915935"/>
				<Exception eps=".0328444" p1="52" p2="55" q=".00069402472239" sig=".2560442915935"/>
				<Exception eps="0" p1="53" p2="55" q="0" sig="1"/>
				<Exception eps="0" p1="54" p2="55" q="0" sig="1"/>
				<Exception eps=".35564" p1="42" p2="56" q=".10962765614892" sig=".324999852378"/>
				<Exception eps="0" p1="43" p2="56" q="0" sig="1"/>
				<Exception eps=".10807766844265286" p1="44" p2="56" q="-.02757901396839" sig=".28606757839499997"/>
				<Exception eps="0" p1="45" p2="56" q="0" sig="1"/>
				<Exception eps="0" p1="46" p2="56" q="0" sig="1"/>
				<Exception eps=".28529542140034425" p1="47" p2="56" q=".0030117487952999998" sig=".33248340161"/>
				<Exception eps=".08670021359327786" p1="43" p2="57" q="-.006508130730080001" sig=".2234373985095"/>
				<Exception eps="0" p1="45" p2="57" q="0" sig="1"/>
				<Exception eps=".1201216125765884" p1="46" p2="57" q="-.14063434374624" sig=".201450018146"/>
				<Exception eps="0" p1="56" p2="57" q="0" sig="1"/>
				<Exception eps=".2288648" p1="43" p2="58" q="-.0008800163146599999" sig=".339966950842"/>
				<Exception eps="0" p1="45" p2="58" q="0" sig="1"/>
				<Exception eps=".3170881327580709" p1="46" p2="58" q="-.01901629239348" sig=".3179795704785"/>
				<Exception eps="0" p1="56" p2="58" q="0" sig="1"/>
				<Exception eps="0" p1="57" p2="58" q="0" sig="1"/>
				<Exception eps=".0768706816204982" p1="45" p2="59" q=".0542923116164" sig=".293551127627"/>
				<Exception eps="0" p1="56" p2="59" q="0" sig="1"/>
				<Exception eps=".0328444" p1="57" p2="59" q=".0270356558524" sig=".1770215752945"/>
				<Exception eps="0" p1="58" p2="59" q="0" sig="1"/>
				<Exception eps=".179912" p1="45" p2="60" q=".26364936120688" sig=".339966950842"/>
				<Exception eps="0" p1="56" p2="60" q="0" sig="1"/>
				<Exception eps=".0768706816204982" p1="57" p2="60" q=".13128808081808" sig=".2234373985095"/>
				<Exception eps="0" p1="58" p2="60" q="0" sig="1"/>
				<Exception eps="0" p1="59" p2="60" q="0" sig="1"/>
				<Exception eps=".3952717606912996" p1="56" p2="61" q=".25036237485501" sig=".3104960212465"/>
				<Exception eps="0" p1="58" p2="61" q="0" sig="1"/>
				<Exception eps=".1201216125765884" p1="59" p2="61" q="-.053583270233349994" sig=".27156374726349997"/>
				<Exception eps="0" p1="60" p2="61" q="0" sig="1"/>
				<Exception eps=".20291752979375635" p1="45" p2="62" q=".0275146556608" sig=".339966950842"/>
				<Exception eps="0" p1="56" p2="62" q="0" sig="1"/>
				<Exception eps=".08670021359327786" p1="57" p2="62" q=".013701327852800002" sig=".2234373985095"/>
				<Exception eps="0" p1="58" p2="62" q="0" sig="1"/>
				<Exception eps="0" p1="59" p2="62" q="0" sig="1"/>
				<Exception eps="0" p1="60" p2="62" q="0" sig="1"/>
				<Exception eps=".3170881327580709" p1="61" p2="62" q="-.027155322471199998" sig=".3179795704785"/>
				<Exception eps=".10807766844265286" p1="56" p2="63" q=".00744332202267" sig=".2949765655765"/>
				<Exception eps="0" p1="58" p2="63" q="0" sig="1"/>
				<Exception eps=".0328444" p1="59" p2="63" q="-.0015930410294499998" sig=".2560442915935"/>
				<Exception eps=".0768706816204982" p1="60" p2="63" q="-.007735980238939999" sig=".3024601148085"/>
				<Exception eps="0" p1="62" p2="63" q="0" sig="1"/>
				<Exception eps=".10807766844265286" p1="56" p2="64" q=".00744332202267" sig=".2949765655765"/>
				<Exception eps="0" p1="58" p2="64" q="0" sig="1"/>
				<Exception eps=".0328444" p1="59" p2="64" q="-.0015930410294499998" sig=".2560442915935"/>
				<Exception eps=".0768706816204982" p1="60" p2="64" q="-.007735980238939999" sig=".3024601148085"/>
				<Exception eps="0" p1="62" p2="64" q="0" sig="1"/>
				<Exception eps="0" p1="63" p2="64" q="0" sig="1"/>
				<Exception eps=".28529542140034425" p1="56" p2="65" q="-.0058513976594399995" sig=".33248340161"/>
				<Exception eps="0" p1="58" p2="65" q="0" sig="1"/>
				<Exception eps=".08670021359327786" p1="59" p2="65" q=".0012523328324" sig=".293551127627"/>
				<Exception eps=".20291752979375635" p1="60" p2="65" q=".006081464234079999" sig=".339966950842"/>
				<Exception eps="0" p1="62" p2="65" q="0" sig="1"/>
				<Exception eps="0" p1="63" p2="65" q="0" sig="1"/>
				<Exception eps="0" p1="64" p2="65" q="0" sig="1"/>
				<Exception eps=".08670021359327786" p1="58" p2="66" q="-.0014060411042500001" sig=".3024601148085"/>
				<Exception eps="0" p1="62" p2="66" q="0" sig="1"/>
				<Exception eps=".0328444" p1="63" p2="66" q=".00061270808825" sig=".264953278775"/>
				<Exception eps=".0328444" p1="64" p2="66" q=".00061270808825" sig=".264953278775"/>
				<Exception eps="0" p1="65" p2="66" q="0" sig="1"/>
				<Exception eps=".08670021359327786" p1="58" p2="67" q="-.0014060411042500001" sig=".3024601148085"/>
				<Exception eps="0" p1="62" p2="67" q="0" sig="1"/>
				<Exception eps=".0328444" p1="63" p2="67" q=".00061270808825" sig=".264953278775"/>
				<Exception eps=".0328444" p1="64" p2="67" q=".00061270808825" sig=".264953278775"/>
				<Exception eps="0" p1="65" p2="67" q="0" sig="1"/>
				<Exception eps="0" p1="66" p2="67" q="0" sig="1"/>
				<Exception eps=".20291752979375635" p1="58" p2="68" q=".02664530600854" sig=".339966950842"/>
				<Exception eps="0" p1="62" p2="68" q="0" sig="1"/>
				<Exception eps=".0768706816204982" p1="63" p2="68" q="-.01161117868886" sig=".3024601148085"/>
				<Exception eps=".0768706816204982" p1="64" p2="68" q="-.01161117868886" sig=".3024601148085"/>
				<Exception eps="0" p1="65" p2="68" q="0" sig="1"/>
				<Exception eps="0" p1="66" p2="68" q="0" sig="1"/>
				<Exception eps="0" p1="67" p2="68" q="0" sig="1"/>
				<Exception eps=".3170881327580709" p1="62" p2="69" q="-.0382106513824" sig=".3179795704785"/>
				<Exception eps="0" p1="65" p2="69" q="0" sig="1"/>
				<Exception eps=".1201216125765884" p1="66" p2="69" q=".028999155066999998" sig=".280472734445"/>
				<Exception eps=".1201216125765884" p1="67" p2="69" q=".028999155066999998" sig=".280472734445"/>
				<Exception eps="0" p1="68" p2="69" q="0" sig="1"/>
				<Exception eps=".3170881327580709" p1="62" p2="70" q="-.0382106513824" sig=".3179795704785"/>
				<Exception eps="0" p1="65" p2="70" q="0" sig="1"/>
				<Exception eps=".1201216125765884" p1="66" p2="70" q=".028999155066999998" sig=".280472734445"/>
				<Exception eps=".1201216125765884" p1="67" p2="70" q=".028999155066999998" sig=".280472734445"/>
				<Exception eps="0" p1="68" p2="70" q="0" sig="1"/>
				<Exception eps="0" p1="69" p2="70" q="0" sig="1"/>
				<Exception eps=".35564" p1="56" p2="71" q=".17885485345803" sig=".324999852378"/>
				<Exception eps="0" p1="58" p2="71" q="0" sig="1"/>
				<Exception eps=".10807766844265286" p1="59" p2="71" q="-.03827902635505" sig=".28606757839499997"/>
				<Exception eps="0" p1="60" p2="71" q="0" sig="1"/>
				<Exception eps="0" p1="61" p2="71" q="0" sig="1"/>
				<Exception eps=".28529542140034425" p1="62" p2="71" q="-.0193993255736" sig=".33248340161"/>
				<Exception eps=".08670021359327786" p1="58" p2="72" q=".00899535473519" sig=".2234373985095"/>
				<Exception eps="0" p1="60" p2="72" q="0" sig="1"/>
				<Exception eps=".1201216125765884" p1="61" p2="72" q="-.13184878892712998" sig=".201450018146"/>
				<Exception eps="0" p1="71" p2="72" q="0" sig="1"/>
				<Exception eps=".2288648" p1="58" p2="73" q="-.00128694115189" sig=".339966950842"/>
				<Exception eps="0" p1="60" p2="73" q="0" sig="1"/>
				<Exception eps=".3170881327580709" p1="61" p2="73" q=".018863250788029997" sig=".3179795704785"/>
				<Exception eps="0" p1="71" p2="73" q="0" sig="1"/>
				<Exception eps="0" p1="72" p2="73" q="0" sig="1"/>
				<Exception eps=".0768706816204982" p1="60" p2="74" q=".045029665321459994" sig=".293551127627"/>
				<Exception eps="0" p1="71" p2="74" q="0" sig="1"/>
				<Exception eps=".0328444" p1="72" p2="74" q=".022816932539889995" sig=".1770215752945"/>
				<Exception eps="0" p1="73" p2="74" q="0" sig="1"/>
				<Exception eps=".179912" p1="60" p2="75" q=".26709254316294" sig=".339966950842"/>
				<Exception eps="0" p1="71" p2="75" q="0" sig="1"/>
				<Exception eps=".0768706816204982" p1="72" p2="75" q=".13533817086470998" sig=".2234373985095"/>
				<Exception eps="0" p1="73" p2="75" q="0" sig="1"/>
				<Exception eps="0" p1="74" p2="75" q="0" sig="1"/>
				<Exception eps=".3952717606912996" p1="71" p2="76" q=".19672994630798998" sig=".3104960212465"/>
				<Exception eps="0" p1="73" p2="76" q="0" sig="1"/>
				<Exception eps=".1201216125765884" p1="74" p2="76" q="-.04765625593749" sig=".27156374726349997"/>
				<Exception eps="0" p1="75" p2="76" q="0" sig="1"/>
				<Exception eps=".20291752979375635" p1="60" p2="77" q=".16339463464211998" sig=".339966950842"/>
				<Exception eps="0" p1="71" p2="77" q="0" sig="1"/>
				<Exception eps=".08670021359327786" p1="72" p2="77" q=".08279351688257999" sig=".2234373985095"/>
				<Exception eps="0" p1="73" p2="77" q="0" sig="1"/>
				<Exception eps="0" p1="74" p2="77" q="0" sig="1"/>
				<Exception eps="0" p1="75" p2="77" q="0" sig="1"/>
				<Exception eps=".3170881327580709" p1="76" p2="77" q="-.17292548082978" sig=".3179795704785"/>
				<Exception eps=".10807766844265286" p1="71" p2="78" q="-.00148959107083" sig=".28606757839499997"/>
				<Exception eps="0" p1="73" p2="78" q="0" sig="1"/>
				<Exception eps=".0328444" p1="74" p2="78" q=".00036084152233" sig=".247135304412"/>
				<Exception eps=".0768706816204982" p1="75" p2="78" q=".00214032414387" sig=".293551127627"/>
				<Exception eps="0" p1="77" p2="78" q="0" sig="1"/>
				<Exception eps=".3956480308961489" p1="71" p2="79" q=".23421221464841002" sig=".31582359558100004"/>
				<Exception eps="0" p1="73" p2="79" q="0" sig="1"/>
				<Exception eps=".12023595968727493" p1="74" p2="79" q="-.056736035638910005" sig=".276891321598"/>
				<Exception eps=".2814062724986776" p1="75" p2="79" q="-.33652864038849006" sig=".32330714481300005"/>
				<Exception eps="0" p1="77" p2="79" q="0" sig="1"/>
				<Exception eps="0" p1="78" p2="79" q="0" sig="1"/>
				<Exception eps="0" p1="73" p2="80" q="-.01329731134774" sig=".169983475421"/>
				<Exception eps="0" p1="77" p2="80" q="0" sig="1"/>
				<Exception eps="0" p1="78" p2="80" q=".00146988274538" sig=".123567652206"/>
				<Exception eps="0" p1="79" p2="80" q="0" sig="1"/>
				<Exception eps=".28529542140034425" p1="71" p2="81" q=".08445634955078" sig=".33248340161"/>
				<Exception eps="0" p1="73" p2="81" q="0" sig="1"/>
				<Exception eps=".08670021359327786" p1="74" p2="81" q="-.02045887514978" sig=".293551127627"/>
				<Exception eps=".20291752979375635" p1="75" p2="81" q="-.12135140145942" sig=".339966950842"/>
				<Exception eps="0" p1="77" p2="81" q="0" sig="1"/>
				<Exception eps="0" p1="78" p2="81" q="0" sig="1"/>
				<Exception eps="0" p1="79" p2="81" q="0" sig="1"/>
				<Exception eps="0" p1="80" p2="81" q="-.08333893333108" sig=".169983475421"/>
				<Exception eps=".08670021359327786" p1="73" p2="82" q="-.0020811491675399997" sig=".3024601148085"/>
				<Exception eps="0" p1="77" p2="82" q="0" sig="1"/>
				<Exception eps=".0328444" p1="78" p2="82" q=".00023004990797999996" sig=".2560442915935"/>
				<Exception eps=".12023595968727493" p1="79" p2="82" q="-.03617133553146" sig=".2858003087795"/>
				<Exception eps="0" p1="81" p2="82" q="0" sig="1"/>
				<Exception eps=".08670021359327786" p1="73" p2="83" q="-.0020811491675399997" sig=".3024601148085"/>
				<Exception eps="0" p1="77" p2="83" q="0" sig="1"/>
				<Exception eps=".0328444" p1="78" p2="83" q=".00023004990797999996" sig=".2560442915935"/>
				<Exception eps=".12023595968727493" p1="79" p2="83" q="-.03617133553146" sig=".2858003087795"/>
				<Exception eps="0" p1="81" p2="83" q="0" sig="1"/>
				<Exception eps="0" p1="82" p2="83" q="0" sig="1"/>
				<Exception eps=".08670021359327786" p1="73" p2="84" q="-.0020811491675399997" sig=".3024601148085"/>
				<Exception eps="0" p1="77" p2="84" q="0" sig="1"/>
				<Exception eps=".0328444" p1="78" p2="84" q=".00023004990797999996" sig=".2560442915935"/>
				<Exception eps=".12023595968727493" p1="79" p2="84" q="-.03617133553146" sig=".2858003087795"/>
				<Exception eps="0" p1="81" p2="84" q="0" sig="1"/>
				<Exception eps="0" p1="82" p2="84" q="0" sig="1"/>
				<Exception eps="0" p1="83" p2="84" q="0" sig="1"/>
				<Exception eps=".35564" p1="71" p2="85" q=".14400535073117002" sig=".324999852378"/>
				<Exception eps="0" p1="73" p2="85" q="0" sig="1"/>
				<Exception eps=".10807766844265286" p1="74" p2="85" q="-.03488414437967" sig=".28606757839499997"/>
				<Exception eps="0" p1="75" p2="85" q="0" sig="1"/>
				<Exception eps="0" p1="76" p2="85" q="0" sig="1"/>
				<Exception eps=".28529542140034425" p1="77" p2="85" q="-.12658059936774002" sig=".33248340161"/>
				<Exception eps=".08670021359327786" p1="73" p2="86" q="-.00881408814103" sig=".2234373985095"/>
				<Exception eps="0" p1="75" p2="86" q="0" sig="1"/>
				<Exception eps=".1201216125765884" p1="76" p2="86" q="-.12867662352932996" sig=".201450018146"/>
				<Exception eps="0" p1="85" p2="86" q="0" sig="1"/>
				<Exception eps=".2288648" p1="73" p2="87" q=".0008168996732399999" sig=".339966950842"/>
				<Exception eps="0" p1="75" p2="87" q="0" sig="1"/>
				<Exception eps=".3170881327580709" p1="76" p2="87" q=".011925895229639999" sig=".3179795704785"/>
				<Exception eps="0" p1="85" p2="87" q="0" sig="1"/>
				<Exception eps="0" p1="86" p2="87" q="0" sig="1"/>
				<Exception eps=".0768706816204982" p1="75" p2="88" q=".034742936102820005" sig=".293551127627"/>
				<Exception eps="0" p1="85" p2="88" q="0" sig="1"/>
				<Exception eps=".0328444" p1="86" p2="88" q=".01581551034046" sig=".1770215752945"/>
				<Exception eps="0" p1="87" p2="88" q="0" sig="1"/>
				<Exception eps=".0768706816204982" p1="75" p2="89" q=".034742936102820005" sig=".293551127627"/>
				<Exception eps="0" p1="85" p2="89" q="0" sig="1"/>
				<Exception eps=".0328444" p1="86" p2="89" q=".01581551034046" sig=".1770215752945"/>
				<Exception eps="0" p1="87" p2="89" q="0" sig="1"/>
				<Exception eps="0" p1="88" p2="89" q="0" sig="1"/>
				<Exception eps=".179912" p1="75" p2="90" q=".29730595607757004" sig=".339966950842"/>
				<Exception eps="0" p1="85" p2="90" q="0" sig="1"/>
				<Exception eps=".0768706816204982" p1="86" p2="90" q=".13533817086470998" sig=".2234373985095"/>
				<Exception eps="0" p1="87" p2="90" q="0" sig="1"/>
				<Exception eps="0" p1="88" p2="90" q="0" sig="1"/>
				<Exception eps="0" p1="89" p2="90" q="0" sig="1"/>
				<Exception eps=".3952717606912996" p1="85" p2="91" q=".19672994630798998" sig=".3104960212465"/>
				<Exception eps="0" p1="87" p2="91" q="0" sig="1"/>
				<Exception eps=".1201216125765884" p1="88" p2="91" q="-.03303283678686" sig=".27156374726349997"/>
				<Exception eps=".1201216125765884" p1="89" p2="91" q="-.03303283678686" sig=".27156374726349997"/>
				<Exception eps="0" p1="90" p2="91" q="0" sig="1"/>
				<Exception eps=".35564" p1="85" p2="92" q=".14400535073117002" sig=".324999852378"/>
				<Exception eps="0" p1="87" p2="92" q="0" sig="1"/>
				<Exception eps=".10807766844265286" p1="88" p2="92" q="-.02417987366138" sig=".28606757839499997"/>
				<Exception eps=".10807766844265286" p1="89" p2="92" q="-.02417987366138" sig=".28606757839499997"/>
				<Exception eps="0" p1="90" p2="92" q="0" sig="1"/>
				<Exception eps="0" p1="91" p2="92" q="0" sig="1"/>
				<Exception eps=".08670021359327786" p1="87" p2="93" q="-.005709897716039999" sig=".2234373985095"/>
				<Exception eps="0" p1="90" p2="93" q="0" sig="1"/>
				<Exception eps=".1201216125765884" p1="91" p2="93" q="-.12867662352932996" sig=".201450018146"/>
				<Exception eps="0" p1="92" p2="93" q="0" sig="1"/>
				<Exception eps=".2288648" p1="87" p2="94" q=".0008168996732399999" sig=".339966950842"/>
				<Exception eps="0" p1="90" p2="94" q="0" sig="1"/>
				<Exception eps=".3170881327580709" p1="91" p2="94" q=".018409417636229997" sig=".3179795704785"/>
				<Exception eps="0" p1="92" p2="94" q="0" sig="1"/>
				<Exception eps="0" p1="93" p2="94" q="0" sig="1"/>
				<Exception eps=".0768706816204982" p1="90" p2="95" q=".05012340495063" sig=".293551127627"/>
				<Exception eps="0" p1="92" p2="95" q="0" sig="1"/>
				<Exception eps=".0328444" p1="93" p2="95" q=".022816932539889995" sig=".1770215752945"/>
				<Exception eps="0" p1="94" p2="95" q="0" sig="1"/>
				<Exception eps=".179912" p1="90" p2="96" q=".29730595607757004" sig=".339966950842"/>
				<Exception eps="0" p1="92" p2="96" q="0" sig="1"/>
				<Exception eps=".0768706816204982" p1="93" p2="96" q=".13533817086470998" sig=".2234373985095"/>
				<Exception eps="0" p1="94" p2="96" q="0" sig="1"/>
				<Exception eps="0" p1="95" p2="96" q="0" sig="1"/>
				<Exception eps=".3952717606912996" p1="92" p2="97" q=".19672994630798998" sig=".3104960212465"/>
				<Exception eps="0" p1="94" p2="97" q="0" sig="1"/>
				<Exception eps=".1201216125765884" p1="95" p2="97" q="-.04765625593749" sig=".27156374726349997"/>
				<Exception eps="0" p1="96" p2="97" q="0" sig="1"/>
				<Exception eps=".20291752979375635" p1="90" p2="98" q=".18187777724886" sig=".339966950842"/>
				<Exception eps="0" p1="92" p2="98" q="0" sig="1"/>
				<Exception eps=".08670021359327786" p1="93" p2="98" q=".08279351688257999" sig=".2234373985095"/>
				<Exception eps="0" p1="94" p2="98" q="0" sig="1"/>
				<Exception eps="0" p1="95" p2="98" q="0" sig="1"/>
				<Exception eps="0" p1="96" p2="98" q="0" sig="1"/>
				<Exception eps=".3170881327580709" p1="97" p2="98" q="-.17292548082978" sig=".3179795704785"/>
				<Exception eps=".10807766844265286" p1="92" p2="99" q="-.00148959107083" sig=".28606757839499997"/>
				<Exception eps="0" p1="94" p2="99" q="0" sig="1"/>
				<Exception eps=".0328444" p1="95" p2="99" q=".00036084152233" sig=".247135304412"/>
				<Exception eps=".0768706816204982" p1="96" p2="99" q=".00214032414387" sig=".293551127627"/>
				<Exception eps="0" p1="98" p2="99" q="0" sig="1"/>
				<Exception eps=".3956480308961489" p1="92" p2="100" q=".23421221464841002" sig=".31582359558100004"/>
				<Exception eps="0" p1="94" p2="100" q="0" sig="1"/>
				<Exception eps=".12023595968727493" p1="95" p2="100" q="-.056736035638910005" sig=".276891321598"/>
				<Exception eps=".2814062724986776" p1="96" p2="100" q="-.33652864038849006" sig=".32330714481300005"/>
				<Exception eps="0" p1="98" p2="100" q="0" sig="1"/>
				<Exception eps="0" p1="99" p2="100" q="0" sig="1"/>
				<Exception eps="0" p1="94" p2="101" q="-.01329731134774" sig=".169983475421"/>
				<Exception eps="0" p1="98" p2="101" q="0" sig="1"/>
				<Exception eps="0" p1="99" p2="101" q=".00146988274538" sig=".123567652206"/>
				<Exception eps="0" p1="100" p2="101" q="0" sig="1"/>
				<Exception eps=".28529542140034425" p1="92" p2="102" q=".08445634955078" sig=".33248340161"/>
				<Exception eps="0" p1="94" p2="102" q="0" sig="1"/>
				<Exception eps=".08670021359327786" p1="95" p2="102" q="-.02045887514978" sig=".293551127627"/>
				<Exception eps=".20291752979375635" p1="96" p2="102" q="-.12135140145942" sig=".339966950842"/>
				<Exception eps="0" p1="98" p2="102" q="0" sig="1"/>
				<Exception eps="0" p1="99" p2="102" q="0" sig="1"/>
				<Exception eps="0" p1="100" p2="102" q="0" sig="1"/>
				<Exception eps="0" p1="101" p2="102" q="-.08333893333108" sig=".169983475421"/>
				<Exception eps=".08670021359327786" p1="94" p2="103" q="-.0020811491675399997" sig=".3024601148085"/>
				<Exception eps="0" p1="98" p2="103" q="0" sig="1"/>
				<Exception eps=".0328444" p1="99" p2="103" q=".00023004990797999996" sig=".2560442915935"/>
				<Exception eps=".12023595968727493" p1="100" p2="103" q="-.03617133553146" sig=".2858003087795"/>
				<Exception eps="0" p1="102" p2="103" q="0" sig="1"/>
				<Exception eps=".08670021359327786" p1="94" p2="104" q="-.0020811491675399997" sig=".3024601148085"/>
				<Exception eps="0" p1="98" p2="104" q="0" sig="1"/>
				<Exception eps=".0328444" p1="99" p2="104" q=".00023004990797999996" sig=".2560442915935"/>
				<Exception eps=".12023595968727493" p1="100" p2="104" q="-.03617133553146" sig=".2858003087795"/>
				<Exception eps="0" p1="102" p2="104" q="0" sig="1"/>
				<Exception eps="0" p1="103" p2="104" q="0" sig="1"/>
				<Exception eps=".08670021359327786" p1="94" p2="105" q="-.0020811491675399997" sig=".3024601148085"/>
				<Exception eps="0" p1="98" p2="105" q="0" sig="1"/>
				<Exception eps=".0328444" p1="99" p2="105" q=".00023004990797999996" sig=".2560442915935"/>
				<Exception eps=".12023595968727493" p1="100" p2="105" q="-.03617133553146" sig=".2858003087795"/>
				<Exception eps="0" p1="102" p2="105" q="0" sig="1"/>
				<Exception eps="0" p1="103" p2="105" q="0" sig="1"/>
				<Exception eps="0" p1="104" p2="105" q="0" sig="1"/>
				<Exception eps=".35564" p1="92" p2="106" q=".14400535073117002" sig=".324999852378"/>
				<Exception eps="0" p1="94" p2="106" q="0" sig="1"/>
				<Exception eps=".10807766844265286" p1="95" p2="106" q="-.03488414437967" sig=".28606757839499997"/>
				<Exception eps="0" p1="96" p2="106" q="0" sig="1"/>
				<Exception eps="0" p1="97" p2="106" q="0" sig="1"/>
				<Exception eps=".28529542140034425" p1="98" p2="106" q="-.12658059936774002" sig=".33248340161"/>
				<Exception eps=".08670021359327786" p1="94" p2="107" q="-.00881408814103" sig=".2234373985095"/>
				<Exception eps="0" p1="96" p2="107" q="0" sig="1"/>
				<Exception eps=".1201216125765884" p1="97" p2="107" q="-.12867662352932996" sig=".201450018146"/>
				<Exception eps="0" p1="106" p2="107" q="0" sig="1"/>
				<Exception eps=".2288648" p1="94" p2="108" q=".00089145797675" sig=".339966950842"/>
				<Exception eps="0" p1="96" p2="108" q="0" sig="1"/>
				<Exception eps=".3170881327580709" p1="97" p2="108" q=".013014369794249999" sig=".3179795704785"/>
				<Exception eps="0" p1="106" p2="108" q="0" sig="1"/>
				<Exception eps="0" p1="107" p2="108" q="0" sig="1"/>
				<Exception eps=".0768706816204982" p1="96" p2="109" q=".055897302641070006" sig=".293551127627"/>
				<Exception eps="0" p1="106" p2="109" q="0" sig="1"/>
				<Exception eps=".0328444" p1="107" p2="109" q=".025445298155209996" sig=".1770215752945"/>
				<Exception eps="0" p1="108" p2="109" q="0" sig="1"/>
				<Exception eps=".179912" p1="96" p2="110" q=".29730595607757004" sig=".339966950842"/>
				<Exception eps="0" p1="106" p2="110" q="0" sig="1"/>
				<Exception eps=".0768706816204982" p1="107" p2="110" q=".13533817086470998" sig=".2234373985095"/>
				<Exception eps="0" p1="108" p2="110" q="0" sig="1"/>
				<Exception eps="0" p1="109" p2="110" q="0" sig="1"/>
				<Exception eps=".3952717606912996" p1="106" p2="111" q=".19672994630798998" sig=".3104960212465"/>
				<Exception eps="0" p1="108" p2="111" q="0" sig="1"/>
				<Exception eps=".1201216125765884" p1="109" p2="111" q="-.05314595374161" sig=".27156374726349997"/>
				<Exception eps="0" p1="110" p2="111" q="0" sig="1"/>
				<Exception eps=".20291752979375635" p1="96" p2="112" q="-.0024887490045000004" sig=".339966950842"/>
				<Exception eps="0" p1="106" p2="112" q="0" sig="1"/>
				<Exception eps=".08670021359327786" p1="107" p2="112" q="-.0011329162134999999" sig=".2234373985095"/>
				<Exception eps="0" p1="108" p2="112" q="0" sig="1"/>
				<Exception eps="0" p1="109" p2="112" q="0" sig="1"/>
				<Exception eps="0" p1="110" p2="112" q="0" sig="1"/>
				<Exception eps=".3170881327580709" p1="111" p2="112" q=".0023662490535" sig=".3179795704785"/>
				<Exception eps=".10807766844265286" p1="106" p2="113" q="-.01174352030259" sig=".2949765655765"/>
				<Exception eps="0" p1="108" p2="113" q="0" sig="1"/>
				<Exception eps=".0328444" p1="109" p2="113" q=".0031724737310100002" sig=".2560442915935"/>
				<Exception eps=".0768706816204982" p1="110" p2="113" q=".01687371825051" sig=".3024601148085"/>
				<Exception eps="0" p1="112" p2="113" q="0" sig="1"/>
				<Exception eps=".10807766844265286" p1="106" p2="114" q="-.01174352030259" sig=".2949765655765"/>
				<Exception eps="0" p1="108" p2="114" q="0" sig="1"/>
				<Exception eps=".0328444" p1="109" p2="114" q=".0031724737310100002" sig=".2560442915935"/>
				<Exception eps=".0768706816204982" p1="110" p2="114" q=".01687371825051" sig=".3024601148085"/>
				<Exception eps="0" p1="112" p2="114" q="0" sig="1"/>
				<Exception eps="0" p1="113" p2="114" q="0" sig="1"/>
				<Exception eps=".2529503976672106" p1="106" p2="115" q=".04901793872615" sig=".33248340161"/>
				<Exception eps="0" p1="108" p2="115" q="0" sig="1"/>
				<Exception eps=".0768706816204982" p1="109" p2="115" q="-.013242036369849998" sig=".293551127627"/>
				<Exception eps=".179912" p1="110" p2="115" q="-.07043159682735" sig=".339966950842"/>
				<Exception eps="0" p1="112" p2="115" q="0" sig="1"/>
				<Exception eps="0" p1="113" p2="115" q="0" sig="1"/>
				<Exception eps="0" p1="114" p2="115" q="0" sig="1"/>
				<Exception eps=".20291752979375635" p1="108" p2="116" q=".0037537484985" sig=".339966950842"/>
				<Exception eps="0" p1="112" p2="116" q="0" sig="1"/>
				<Exception eps=".0768706816204982" p1="113" p2="116" q="-.0046273481490599995" sig=".3024601148085"/>
				<Exception eps=".0768706816204982" p1="114" p2="116" q="-.0046273481490599995" sig=".3024601148085"/>
				<Exception eps="0" p1="115" p2="116" q="0" sig="1"/>
				<Exception eps=".08474536815661372" p1="112" p2="117" q="-.000859166323" sig=".29551110480700005"/>
				<Exception eps="0" p1="115" p2="117" q="0" sig="1"/>
				<Exception eps="0" p1="116" p2="117" q="0" sig="1"/>
				<Exception eps=".20291752979375635" p1="108" p2="118" q="-.00284854052725" sig=".339966950842"/>
				<Exception eps="0" p1="112" p2="118" q="0" sig="1"/>
				<Exception eps=".0768706816204982" p1="113" p2="118" q=".0035114735954099997" sig=".3024601148085"/>
				<Exception eps=".0768706816204982" p1="114" p2="118" q=".0035114735954099997" sig=".3024601148085"/>
				<Exception eps="0" p1="115" p2="118" q="0" sig="1"/>
				<Exception eps="0" p1="116" p2="118" q="0" sig="1"/>
				<Exception eps=".07513746442354838" p1="117" p2="118" q=".021358874789779995" sig=".29551110480700005"/>
				<Exception eps=".28529542140034425" p1="112" p2="119" q=".001424166097" sig=".33248340161"/>
				<Exception eps="0" p1="115" p2="119" q="0" sig="1"/>
				<Exception eps="0" p1="116" p2="119" q="0" sig="1"/>
				<Exception eps="0" p1="117" p2="119" q="0" sig="1"/>
				<Exception eps="0" p1="118" p2="119" q="0" sig="1"/>
				<Exception eps=".0768706816204982" p1="115" p2="120" q="-.040233150573399996" sig=".2234373985095"/>
				<Exception eps="0" p1="116" p2="120" q="0" sig="1"/>
				<Exception eps=".03210385135774211" p1="117" p2="120" q=".05862950988151999" sig=".1789815524745"/>
				<Exception eps=".0768706816204982" p1="118" p2="120" q=".03534261919628" sig=".2234373985095"/>
				<Exception eps="0" p1="119" p2="120" q="0" sig="1"/>
				<Exception eps=".20291752979375635" p1="112" p2="121" q="-.00057499977" sig=".339966950842"/>
				<Exception eps="0" p1="115" p2="121" q="0" sig="1"/>
				<Exception eps="0" p1="116" p2="121" q="0" sig="1"/>
				<Exception eps=".07513746442354838" p1="117" p2="121" q=".023712990514799998" sig=".29551110480700005"/>
				<Exception eps="0" p1="118" p2="121" q="0" sig="1"/>
				<Exception eps="0" p1="119" p2="121" q="0" sig="1"/>
				<Exception eps="0" p1="120" p2="121" q="0" sig="1"/>
				<Exception eps=".20291752979375635" p1="112" p2="122" q=".0009945829354999999" sig=".339966950842"/>
				<Exception eps="0" p1="115" p2="122" q="0" sig="1"/>
				<Exception eps=".179912" p1="116" p2="122" q=".03258253696698" sig=".339966950842"/>
				<Exception eps="0" p1="118" p2="122" q="0" sig="1"/>
				<Exception eps=".2529503976672106" p1="119" p2="122" q=".06798968947078" sig=".33248340161"/>
				<Exception eps="0" p1="121" p2="122" q="0" sig="1"/>
				<Exception eps=".07513746442354838" p1="115" p2="123" q="-.020045825314999998" sig=".29996559839750003"/>
				<Exception eps="0" p1="118" p2="123" q="0" sig="1"/>
				<Exception eps=".07513746442354838" p1="121" p2="123" q=".019549992180000003" sig=".29996559839750003"/>
				<Exception eps="0" p1="122" p2="123" q="0" sig="1"/>
				<Exception eps=".179912" p1="115" p2="124" q=".030670112731949997" sig=".339966950842"/>
				<Exception eps=".179912" p1="116" p2="124" q=".03550363579854" sig=".339966950842"/>
				<Exception eps="0" p1="118" p2="124" q="0" sig="1"/>
				<Exception eps="0" p1="119" p2="124" q="0" sig="1"/>
				<Exception eps=".0768706816204982" p1="120" p2="124" q="-.07395507041796" sig=".2234373985095"/>
				<Exception eps="0" p1="121" p2="124" q="0" sig="1"/>
				<Exception eps=".179912" p1="122" p2="124" q=".051738204304709996" sig=".339966950842"/>
				<Exception eps=".07513746442354838" p1="118" p2="125" q=".01628329348668" sig=".29996559839750003"/>
				<Exception eps=".10564082165526734" p1="119" p2="125" q="-.04477578208968" sig=".2924820491655"/>
				<Exception eps="0" p1="121" p2="125" q="0" sig="1"/>
				<Exception eps="0" p1="124" p2="125" q="0" sig="1"/>
				<Exception eps=".179912" p1="115" p2="126" q=".023253157365399995" sig=".339966950842"/>
				<Exception eps="0" p1="118" p2="126" q="0" sig="1"/>
				<Exception eps=".179912" p1="121" p2="126" q="-.022677990928799997" sig=".339966950842"/>
				<Exception eps="0" p1="122" p2="126" q="0" sig="1"/>
				<Exception eps="0" p1="123" p2="126" q="0" sig="1"/>
				<Exception eps="0" p1="124" p2="126" q="0" sig="1"/>
				<Exception eps=".07513746442354838" p1="125" p2="126" q="-.025833189666719998" sig=".29996559839750003"/>
				<Exception eps=".07513746442354838" p1="118" p2="127" q=".014988502337929999" sig=".29996559839750003"/>
				<Exception eps="0" p1="122" p2="127" q="0" sig="1"/>
				<Exception eps=".03138" p1="123" p2="127" q=".020499158466999998" sig=".259964245953"/>
				<Exception eps=".07513746442354838" p1="124" p2="127" q="-.031363712454509994" sig=".29996559839750003"/>
				<Exception eps="0" p1="126" p2="127" q="0" sig="1"/>
				<Exception eps=".179912" p1="118" p2="128" q="-.01174634530146" sig=".339966950842"/>
				<Exception eps=".2529503976672106" p1="119" p2="128" q=".03230008707996" sig=".33248340161"/>
				<Exception eps="0" p1="121" p2="128" q="0" sig="1"/>
				<Exception eps="0" p1="122" p2="128" q="0" sig="1"/>
				<Exception eps=".07513746442354838" p1="123" p2="128" q="-.016064993574" sig=".29996559839750003"/>
				<Exception eps="0" p1="124" p2="128" q="0" sig="1"/>
				<Exception eps="0" p1="125" p2="128" q="0" sig="1"/>
				<Exception eps="0" p1="126" p2="128" q="0" sig="1"/>
				<Exception eps="0" p1="127" p2="128" q="0" sig="1"/>
				<Exception eps=".07513746442354838" p1="121" p2="129" q=".0162954934818" sig=".29996559839750003"/>
				<Exception eps=".07513746442354838" p1="122" p2="129" q="-.028186480392069998" sig=".29996559839750003"/>
				<Exception eps="0" p1="124" p2="129" q="0" sig="1"/>
				<Exception eps=".03138" p1="125" p2="129" q=".01856269257492" sig=".259964245953"/>
				<Exception eps="0" p1="126" p2="129" q="0" sig="1"/>
				<Exception eps=".03138" p1="127" p2="129" q=".01708665149867" sig=".259964245953"/>
				<Exception eps="0" p1="128" p2="129" q="0" sig="1"/>
				<Exception eps=".35564" p1="106" p2="130" q=".13236575538701" sig=".324999852378"/>
				<Exception eps="0" p1="108" p2="130" q="0" sig="1"/>
				<Exception eps=".10807766844265286" p1="109" p2="130" q="-.03575817736339" sig=".28606757839499997"/>
				<Exception eps="0" p1="110" p2="130" q="0" sig="1"/>
				<Exception eps="0" p1="111" p2="130" q="0" sig="1"/>
				<Exception eps=".28529542140034425" p1="112" p2="130" q=".0015920826965" sig=".33248340161"/>
				<Exception eps=".08670021359327786" p1="108" p2="131" q="-.00614395587575" sig=".2234373985095"/>
				<Exception eps="0" p1="110" p2="131" q="0" sig="1"/>
				<Exception eps=".1201216125765884" p1="111" p2="131" q="-.12687827424867" sig=".201450018146"/>
				<Exception eps="0" p1="130" p2="131" q="0" sig="1"/>
				<Exception eps=".2288648" p1="108" p2="132" q=".00571312271475" sig=".339966950842"/>
				<Exception eps="0" p1="110" p2="132" q="0" sig="1"/>
				<Exception eps=".3170881327580709" p1="111" p2="132" q=".11798117780750998" sig=".3179795704785"/>
				<Exception eps="0" p1="130" p2="132" q="0" sig="1"/>
				<Exception eps="0" p1="131" p2="132" q="0" sig="1"/>
				<Exception eps=".0768706816204982" p1="110" p2="133" q=".05256237897504001" sig=".293551127627"/>
				<Exception eps="0" p1="130" p2="133" q="0" sig="1"/>
				<Exception eps=".0328444" p1="131" p2="133" q=".02359279056288" sig=".1770215752945"/>
				<Exception eps="0" p1="132" p2="133" q="0" sig="1"/>
				<Exception eps=".0768706816204982" p1="110" p2="134" q=".05256237897504001" sig=".293551127627"/>
				<Exception eps="0" p1="130" p2="134" q="0" sig="1"/>
				<Exception eps=".0328444" p1="131" p2="134" q=".02359279056288" sig=".1770215752945"/>
				<Exception eps="0" p1="132" p2="134" q="0" sig="1"/>
				<Exception eps="0" p1="133" p2="134" q="0" sig="1"/>
				<Exception eps=".179912" p1="110" p2="135" q=".35992288103079" sig=".339966950842"/>
				<Exception eps="0" p1="130" p2="135" q="0" sig="1"/>
				<Exception eps=".0768706816204982" p1="131" p2="135" q=".16155252704563" sig=".2234373985095"/>
				<Exception eps="0" p1="132" p2="135" q="0" sig="1"/>
				<Exception eps="0" p1="133" p2="135" q="0" sig="1"/>
				<Exception eps="0" p1="134" p2="135" q="0" sig="1"/>
				<Exception eps=".3952717606912996" p1="130" p2="136" q=".25011619162015" sig=".3104960212465"/>
				<Exception eps="0" p1="132" p2="136" q="0" sig="1"/>
				<Exception eps=".1201216125765884" p1="133" p2="136" q="-.06912397235039999" sig=".27156374726349997"/>
				<Exception eps=".1201216125765884" p1="134" p2="136" q="-.06912397235039999" sig=".27156374726349997"/>
				<Exception eps="0" p1="135" p2="136" q="0" sig="1"/>
				<Exception eps=".3952717606912996" p1="130" p2="137" q=".25011619162015" sig=".3104960212465"/>
				<Exception eps="0" p1="132" p2="137" q="0" sig="1"/>
				<Exception eps=".1201216125765884" p1="133" p2="137" q="-.06912397235039999" sig=".27156374726349997"/>
				<Exception eps=".1201216125765884" p1="134" p2="137" q="-.06912397235039999" sig=".27156374726349997"/>
				<Exception eps="0" p1="135" p2="137" q="0" sig="1"/>
				<Exception eps="0" p1="136" p2="137" q="0" sig="1"/>
			</Exceptions>
		</Force>
		<Force cutoff="1" forceGroup="0" method="0" name="GBSAOBCForce" soluteDielectric="1" solventDielectric="78.3" surfaceAreaEnergy="2.25936" type="GBSAOBCForce" version="2">
			<Particles>
				<Particle q=".2943" r=".1625" scale=".79"/>
				<Particle q=".1642" r=".115" scale=".85"/>
				<Particle q=".1642" r=".115" scale=".85"/>
				<Particle q=".1642" r=".115" scale=".85"/>
				<Particle q="-.01" r=".19" scale=".72"/>
				<Particle q=".0895" r=".125" scale=".85"/>
				<Particle q=".0895" r=".125" scale=".85"/>
				<Particle q=".6163" r=".1875" scale=".72"/>
				<Particle q="-.5722" r=".148" scale=".85"/>
				<Particle q="-.4157" r=".1706" scale=".79"/>
				<Particle q=".2719" r=".115" scale=".85"/>
				<Particle q="-.0014" r=".19" scale=".72"/>
				<Particle q=".0876" r=".125" scale=".85"/>
				<Particle q=".5973" r=".1875" scale=".72"/>
				<Particle q="-.5679" r=".148" scale=".85"/>
				<Particle q="-.0152" r=".19" scale=".72"/>
				<Particle q=".0295" r=".125" scale=".85"/>
				<Particle q=".0295" r=".125" scale=".85"/>
				<Particle q="-.0011" r=".1875" scale=".72"/>
				<Particle q="-.1906" r=".1875" scale=".72"/>
				<Particle q=".1699" r=".125" scale=".85"/>
				<Particle q="-.1906" r=".1875" scale=".72"/>
				<Particle q=".1699" r=".125" scale=".85"/>
				<Particle q="-.2341" r=".1875" scale=".72"/>
				<Particle q=".1656" r=".125" scale=".85"/>
				<Particle q="-.2341" r=".1875" scale=".72"/>
				<Particle q=".1656" r=".125" scale=".85"/>
				<Particle q=".3226" r=".1875" scale=".72"/>
				<Particle q="-.5579" r=".1535" scale=".85"/>
				<Particle q=".3992" r=".105" scale=".85"/>
				<Particle q="-.5163" r=".1706" scale=".79"/>
				<Particle q=".2936" r=".115" scale=".85"/>
				<Particle q=".0381" r=".19" scale=".72"/>
				<Particle q=".088" r=".125" scale=".85"/>
				<Particle q=".5366" r=".1875" scale=".72"/>
				<Particle q="-.5819" r=".148" scale=".85"/>
				<Particle q="-.0303" r=".19" scale=".72"/>
				<Particle q="-.0122" r=".125" scale=".85"/>
				<Particle q="-.0122" r=".125" scale=".85"/>
				<Particle q=".7994" r=".1875" scale=".72"/>
				<Particle q="-.8014" r=".148" scale=".85"/>
				<Particle q="-.8014" r=".148" scale=".85"/>
				<Particle q="-.2548" r=".1706" scale=".79"/>
				<Particle q="-.0266" r=".19" scale=".72"/>
				<Particle q=".0641" r=".125" scale=".85"/>
				<Particle q=".5896" r=".1875" scale=".72"/>
				<Particle q="-.5748" r=".148" scale=".85"/>
				<Particle q="-.007" r=".19" scale=".72"/>
				<Particle q=".0253" r=".125" scale=".85"/>
				<Particle q=".0253" r=".125" scale=".85"/>
				<Particle q=".0189" r=".19" scale=".72"/>
				<Particle q=".0213" r=".125" scale=".85"/>
				<Particle q=".0213" r=".125" scale=".85"/>
				<Particle q=".0192" r=".19" scale=".72"/>
				<Particle q=".0391" r=".125" scale=".85"/>
				<Particle q=".0391" r=".125" scale=".85"/>
				<Particle q="-.5163" r=".1706" scale=".79"/>
				<Particle q=".2936" r=".115" scale=".85"/>
				<Particle q=".0397" r=".19" scale=".72"/>
				<Particle q=".1105" r=".125" scale=".85"/>
				<Particle q=".5366" r=".1875" scale=".72"/>
				<Particle q="-.5819" r=".148" scale=".85"/>
				<Particle q=".056" r=".19" scale=".72"/>
				<Particle q="-.0173" r=".125" scale=".85"/>
				<Particle q="-.0173" r=".125" scale=".85"/>
				<Particle q=".0136" r=".19" scale=".72"/>
				<Particle q="-.0425" r=".125" scale=".85"/>
				<Particle q="-.0425" r=".125" scale=".85"/>
				<Particle q=".8054" r=".1875" scale=".72"/>
				<Particle q="-.8188" r=".148" scale=".85"/>
				<Particle q="-.8188" r=".148" scale=".85"/>
				<Particle q="-.4157" r=".1706" scale=".79"/>
				<Particle q=".2719" r=".115" scale=".85"/>
				<Particle q="-.0389" r=".19" scale=".72"/>
				<Particle q=".1007" r=".125" scale=".85"/>
				<Particle q=".5973" r=".1875" scale=".72"/>
				<Particle q="-.5679" r=".148" scale=".85"/>
				<Particle q=".3654" r=".19" scale=".72"/>
				<Particle q=".0043" r=".125" scale=".85"/>
				<Particle q="-.6761" r=".1535" scale=".85"/>
				<Particle q=".4102" r=".105" scale=".85"/>
				<Particle q="-.2438" r=".19" scale=".72"/>
				<Particle q=".0642" r=".125" scale=".85"/>
				<Particle q=".0642" r=".125" scale=".85"/>
				<Particle q=".0642" r=".125" scale=".85"/>
				<Particle q="-.4157" r=".1706" scale=".79"/>
				<Particle q=".2719" r=".115" scale=".85"/>
				<Particle q="-.0252" r=".19" scale=".72"/>
				<Particle q=".0698" r=".125" scale=".85"/>
				<Particle q=".0698" r=".125" scale=".85"/>
				<Particle q=".5973" r=".1875" scale=".72"/>
				<Particle q="-.5679" r=".148" scale=".85"/>
				<Particle q="-.4157" r=".1706" scale=".79"/>
				<Particle q=".2719" r=".115" scale=".85"/>
				<Particle q="-.0389" r=".19" scale=".72"/>
				<Particle q=".1007" r=".125" scale=".85"/>
				<Particle q=".5973" r=".1875" scale=".72"/>
				<Particle q="-.5679" r=".148" scale=".85"/>
				<Particle q=".3654" r=".19" scale=".72"/>
				<Particle q=".0043" r=".125" scale=".85"/>
				<Particle q="-.6761" r=".1535" scale=".85"/>
				<Particle q=".4102" r=".105" scale=".85"/>
				<Particle q="-.2438" r=".19" scale=".72"/>
				<Particle q=".0642" r=".125" scale=".85"/>
				<Particle q=".0642" r=".125" scale=".85"/>
				<Particle q=".0642" r=".125" scale=".85"/>
				<Particle q="-.4157" r=".1706" scale=".79"/>
				<Particle q=".2719" r=".115" scale=".85"/>
				<Particle q="-.0275" r=".19" scale=".72"/>
				<Particle q=".1123" r=".125" scale=".85"/>
				<Particle q=".5973" r=".1875" scale=".72"/>
				<Particle q="-.5679" r=".148" scale=".85"/>
				<Particle q="-.005" r=".19" scale=".72"/>
				<Particle q=".0339" r=".125" scale=".85"/>
				<Particle q=".0339" r=".125" scale=".85"/>
				<Particle q="-.1415" r=".1875" scale=".72"/>
				<Particle q="-.1638" r=".1875" scale=".72"/>
				<Particle q=".2062" r=".125" scale=".85"/>
				<Particle q=".1243" r=".1875" scale=".72"/>
				<Particle q="-.3418" r=".1706" scale=".79"/>
				<Particle q=".3412" r=".115" scale=".85"/>
				<Particle q=".138" r=".1875" scale=".72"/>
				<Particle q="-.2387" r=".1875" scale=".72"/>
				<Particle q=".17" r=".125" scale=".85"/>
				<Particle q="-.2601" r=".1875" scale=".72"/>
				<Particle q=".1572" r=".125" scale=".85"/>
				<Particle q="-.1972" r=".1875" scale=".72"/>
				<Particle q=".1447" r=".125" scale=".85"/>
				<Particle q="-.1134" r=".1875" scale=".72"/>
				<Particle q=".1417" r=".125" scale=".85"/>
				<Particle q="-.3821" r=".1706" scale=".79"/>
				<Particle q=".2681" r=".115" scale=".85"/>
				<Particle q="-.2493" r=".19" scale=".72"/>
				<Particle q=".1056" r=".125" scale=".85"/>
				<Particle q=".1056" r=".125" scale=".85"/>
				<Particle q=".7231" r=".1875" scale=".72"/>
				<Particle q="-.7855" r=".148" scale=".85"/>
				<Particle q="-.7855" r=".148" scale=".85"/>
			</Particles>
		</Force>
		<Force forceGroup="0" frequency="1" name="CMMotionRemover" type="CMMotionRemover" version="1"/>
		<Force forceGroup="0" name="HarmonicAngleForce" type="HarmonicAngleForce" usesPeriodic="0" version="2">
			<Angles>
				<Angle a="1.91113553093" k="418.4" p1="0" p2="4" p3="5"/>
				<Angle a="1.91113553093" k="418.4" p1="0" p2="4" p3="6"/>
				<Angle a="1.94080612822" k="669.44" p1="0" p2="4" p3="7"/>
				<Angle a="1.91113553093" k="292.88" p1="1" p2="0" p3="2"/>
				<Angle a="1.91113553093" k="292.88" p1="1" p2="0" p3="3"/>
				<Angle a="1.91113553093" k="418.4" p1="1" p2="0" p3="4"/>
				<Angle a="1.91113553093" k="292.88" p1="2" p2="0" p3="3"/>
				<Angle a="1.91113553093" k="418.4" p1="2" p2="0" p3="4"/>
				<Angle a="1.91113553093" k="418.4" p1="3" p2="0" p3="4"/>
				<Angle a="2.1013764194" k="669.44" p1="4" p2="7" p3="8"/>
				<Angle a="2.03505390783" k="585.76" p1="4" p2="7" p3="9"/>
				<Angle a="1.91113553093" k="292.88" p1="5" p2="4" p3="6"/>
				<Angle a="1.91113553093" k="418.4" p1="5" p2="4" p3="7"/>
				<Angle a="1.91113553093" k="418.4" p1="6" p2="4" p3="7"/>
				<Angle a="2.09439510239" k="418.4" p1="7" p2="9" p3="10"/>
				<Angle a="2.12755635818" k="418.4" p1="7" p2="9" p3="11"/>
				<Angle a="2.1450096507" k="669.44" p1="8" p2="7" p3="9"/>
				<Angle a="1.91113553093" k="418.4" p1="9" p2="11" p3="12"/>
				<Angle a="1.92160750645" k="527.184" p1="9" p2="11" p3="13"/>
				<Angle a="1.91462618944" k="669.44" p1="9" p2="11" p3="15"/>
				<Angle a="2.06018664905" k="418.4" p1="10" p2="9" p3="11"/>
				<Angle a="2.1013764194" k="669.44" p1="11" p2="13" p3="14"/>
				<Angle a="2.03505390783" k="585.76" p1="11" p2="13" p3="30"/>
				<Angle a="1.91113553093" k="418.4" p1="11" p2="15" p3="16"/>
				<Angle a="1.91113553093" k="418.4" p1="11" p2="15" p3="17"/>
				<Angle a="1.98967534727" k="527.184" p1="11" p2="15" p3="18"/>
				<Angle a="1.91113553093" k="418.4" p1="12" p2="11" p3="13"/>
				<Angle a="1.91113553093" k="418.4" p1="12" p2="11" p3="15"/>
				<Angle a="1.93906079897" k="527.184" p1="13" p2="11" p3="15"/>
				<Angle a="2.09439510239" k="418.4" p1="13" p2="30" p3="31"/>
				<Angle a="2.12755635818" k="418.4" p1="13" p2="30" p3="32"/>
				<Angle a="2.1450096507" k="669.44" p1="14" p2="13" p3="30"/>
				<Angle a="2.09439510239" k="585.76" p1="15" p2="18" p3="19"/>
				<Angle a="2.09439510239" k="585.76" p1="15" p2="18" p3="21"/>
				<Angle a="1.91113553093" k="292.88" p1="16" p2="15" p3="17"/>
				<Angle a="1.91113553093" k="418.4" p1="16" p2="15" p3="18"/>
				<Angle a="1.91113553093" k="418.4" p1="17" p2="15" p3="18"/>
				<Angle a="2.09439510239" k="418.4" p1="18" p2="19" p3="20"/>
				<Angle a="2.09439510239" k="527.184" p1="18" p2="19" p3="23"/>
				<Angle a="2.09439510239" k="418.4" p1="18" p2="21" p3="22"/>
				<Angle a="2.09439510239" k="527.184" p1="18" p2="21" p3="25"/>
				<Angle a="2.09439510239" k="527.184" p1="19" p2="18" p3="21"/>
				<Angle a="2.09439510239" k="418.4" p1="19" p2="23" p3="24"/>
				<Angle a="2.09439510239" k="527.184" p1="19" p2="23" p3="27"/>
				<Angle a="2.09439510239" k="418.4" p1="20" p2="19" p3="23"/>
				<Angle a="2.09439510239" k="418.4" p1="21" p2="25" p3="26"/>
				<Angle a="2.09439510239" k="527.184" p1="21" p2="25" p3="27"/>
				<Angle a="2.09439510239" k="418.4" p1="22" p2="21" p3="25"/>
				<Angle a="2.09439510239" k="527.184" p1="23" p2="27" p3="25"/>
				<Angle a="2.09439510239" k="585.76" p1="23" p2="27" p3="28"/>
				<Angle a="2.09439510239" k="418.4" p1="24" p2="23" p3="27"/>
				<Angle a="2.09439510239" k="585.76" p1="25" p2="27" p3="28"/>
				<Angle a="2.09439510239" k="418.4" p1="26" p2="25" p3="27"/>
				<Angle a="1.97222205475" k="418.4" p1="27" p2="28" p3="29"/>
				<Angle a="1.91113553093" k="418.4" p1="30" p2="32" p3="33"/>
				<Angle a="1.92160750645" k="527.184" p1="30" p2="32" p3="34"/>
				<Angle a="1.91462618944" k="669.44" p1="30" p2="32" p3="36"/>
				<Angle a="2.06018664905" k="418.4" p1="31" p2="30" p3="32"/>
				<Angle a="2.1013764194" k="669.44" p1="32" p2="34" p3="35"/>
				<Angle a="2.03505390783" k="585.76" p1="32" p2="34" p3="42"/>
				<Angle a="1.91113553093" k="418.4" p1="32" p2="36" p3="37"/>
				<Angle a="1.91113553093" k="418.4" p1="32" p2="36" p3="38"/>
				<Angle a="1.93906079897" k="527.184" p1="32" p2="36" p3="39"/>
				<Angle a="1.91113553093" k="418.4" p1="33" p2="32" p3="34"/>
				<Angle a="1.91113553093" k="418.4" p1="33" p2="32" p3="36"/>
				<Angle a="1.93906079897" k="527.184" p1="34" p2="32" p3="36"/>
				<Angle a="2.12755635818" k="418.4" p1="34" p2="42" p3="43"/>
				<Angle a="2.12755635818" k="418.4" p1="34" p2="42" p3="53"/>
				<Angle a="2.1450096507" k="669.44" p1="35" p2="34" p3="42"/>
				<Angle a="2.04203522483" k="585.76" p1="36" p2="39" p3="40"/>
				<Angle a="2.04203522483" k="585.76" p1="36" p2="39" p3="41"/>
				<Angle a="1.91113553093" k="292.88" p1="37" p2="36" p3="38"/>
				<Angle a="1.91113553093" k="418.4" p1="37" p2="36" p3="39"/>
				<Angle a="1.91113553093" k="418.4" p1="38" p2="36" p3="39"/>
				<Angle a="2.19911485751" k="669.44" p1="40" p2="39" p3="41"/>
				<Angle a="1.91113553093" k="418.4" p1="42" p2="43" p3="44"/>
				<Angle a="1.92160750645" k="527.184" p1="42" p2="43" p3="45"/>
				<Angle a="1.91462618944" k="669.44" p1="42" p2="43" p3="47"/>
				<Angle a="1.91462618944" k="669.44" p1="42" p2="53" p3="50"/>
				<Angle a="1.91113553093" k="418.4" p1="42" p2="53" p3="54"/>
				<Angle a="1.91113553093" k="418.4" p1="42" p2="53" p3="55"/>
				<Angle a="2.05948851735" k="418.4" p1="43" p2="42" p3="53"/>
				<Angle a="2.1013764194" k="669.44" p1="43" p2="45" p3="46"/>
				<Angle a="2.03505390783" k="585.76" p1="43" p2="45" p3="56"/>
				<Angle a="1.91113553093" k="418.4" p1="43" p2="47" p3="48"/>
				<Angle a="1.91113553093" k="418.4" p1="43" p2="47" p3="49"/>
				<Angle a="1.91113553093" k="334.72" p1="43" p2="47" p3="50"/>
				<Angle a="1.91113553093" k="418.4" p1="44" p2="43" p3="45"/>
				<Angle a="1.91113553093" k="418.4" p1="44" p2="43" p3="47"/>
				<Angle a="1.93906079897" k="527.184" p1="45" p2="43" p3="47"/>
				<Angle a="2.09439510239" k="418.4" p1="45" p2="56" p3="57"/>
				<Angle a="2.12755635818" k="418.4" p1="45" p2="56" p3="58"/>
				<Angle a="2.1450096507" k="669.44" p1="46" p2="45" p3="56"/>
				<Angle a="1.91113553093" k="418.4" p1="47" p2="50" p3="51"/>
				<Angle a="1.91113553093" k="418.4" p1="47" p2="50" p3="52"/>
				<Angle a="1.91113553093" k="334.72" p1="47" p2="50" p3="53"/>
				<Angle a="1.91113553093" k="292.88" p1="48" p2="47" p3="49"/>
				<Angle a="1.91113553093" k="418.4" p1="48" p2="47" p3="50"/>
				<Angle a="1.91113553093" k="418.4" p1="49" p2="47" p3="50"/>
				<Angle a="1.91113553093" k="418.4" p1="50" p2="53" p3="54"/>
				<Angle a="1.91113553093" k="418.4" p1="50" p2="53" p3="55"/>
				<Angle a="1.91113553093" k="292.88" p1="51" p2="50" p3="52"/>
				<Angle a="1.91113553093" k="418.4" p1="51" p2="50" p3="53"/>
				<Angle a="1.91113553093" k="418.4" p1="52" p2="50" p3="53"/>
				<Angle a="1.91113553093" k="292.88" p1="54" p2="53" p3="55"/>
				<Angle a="1.91113553093" k="418.4" p1="56" p2="58" p3="59"/>
				<Angle a="1.92160750645" k="527.184" p1="56" p2="58" p3="60"/>
				<Angle a="1.91462618944" k="669.44" p1="56" p2="58" p3="62"/>
				<Angle a="2.06018664905" k="418.4" p1="57" p2="56" p3="58"/>
				<Angle a="2.1013764194" k="669.44" p1="58" p2="60" p3="61"/>
				<Angle a="2.03505390783" k="585.76" p1="58" p2="60" p3="71"/>
				<Angle a="1.91113553093" k="418.4" p1="58" p2="62" p3="63"/>
				<Angle a="1.91113553093" k="418.4" p1="58" p2="62" p3="64"/>
				<Angle a="1.91113553093" k="334.72" p1="58" p2="62" p3="65"/>
				<Angle a="1.91113553093" k="418.4" p1="59" p2="58" p3="60"/>
				<Angle a="1.91113553093" k="418.4" p1="59" p2="58" p3="62"/>
				<Angle a="1.93906079897" k="527.184" p1="60" p2="58" p3="62"/>
				<Angle a="2.09439510239" k="418.4" p1="60" p2="71" p3="72"/>
				<Angle a="2.12755635818" k="418.4" p1="60" p2="71" p3="73"/>
				<Angle a="2.1450096507" k="669.44" p1="61" p2="60" p3="71"/>
				<Angle a="1.91113553093" k="418.4" p1="62" p2="65" p3="66"/>
				<Angle a="1.91113553093" k="418.4" p1="62" p2="65" p3="67"/>
				<Angle a="1.93906079897" k="527.184" p1="62" p2="65" p3="68"/>
				<Angle a="1.91113553093" k="292.88" p1="63" p2="62" p3="64"/>
				<Angle a="1.91113553093" k="418.4" p1="63" p2="62" p3="65"/>
				<Angle a="1.91113553093" k="418.4" p1="64" p2="62" p3="65"/>
				<Angle a="2.04203522483" k="585.76" p1="65" p2="68" p3="69"/>
				<Angle a="2.04203522483" k="585.76" p1="65" p2="68" p3="70"/>
				<Angle a="1.91113553093" k="292.88" p1="66" p2="65" p3="67"/>
				<Angle a="1.91113553093" k="418.4" p1="66" p2="65" p3="68"/>
				<Angle a="1.91113553093" k="418.4" p1="67" p2="65" p3="68"/>
				<Angle a="2.19911485751" k="669.44" p1="69" p2="68" p3="70"/>
				<Angle a="1.91113553093" k="418.4" p1="71" p2="73" p3="74"/>
				<Angle a="1.92160750645" k="527.184" p1="71" p2="73" p3="75"/>
				<Angle a="1.91462618944" k="669.44" p1="71" p2="73" p3="77"/>
				<Angle a="2.06018664905" k="418.4" p1="72" p2="71" p3="73"/>
				<Angle a="2.1013764194" k="669.44" p1="73" p2="75" p3="76"/>
				<Angle a="2.03505390783" k="585.76" p1="73" p2="75" p3="85"/>
				<Angle a="1.91113553093" k="418.4" p1="73" p2="77" p3="78"/>
				<Angle a="1.91113553093" k="418.4" p1="73" p2="77" p3="79"/>
				<Angle a="1.91113553093" k="334.72" p1="73" p2="77" p3="81"/>
				<Angle a="1.91113553093" k="418.4" p1="74" p2="73" p3="75"/>
				<Angle a="1.91113553093" k="418.4" p1="74" p2="73" p3="77"/>
				<Angle a="1.93906079897" k="527.184" p1="75" p2="73" p3="77"/>
				<Angle a="2.09439510239" k="418.4" p1="75" p2="85" p3="86"/>
				<Angle a="2.12755635818" k="418.4" p1="75" p2="85" p3="87"/>
				<Angle a="2.1450096507" k="669.44" p1="76" p2="75" p3="85"/>
				<Angle a="1.89368223841" k="460.24" p1="77" p2="79" p3="80"/>
				<Angle a="1.91113553093" k="418.4" p1="77" p2="81" p3="82"/>
				<Angle a="1.91113553093" k="418.4" p1="77" p2="81" p3="83"/>
				<Angle a="1.91113553093" k="418.4" p1="77" p2="81" p3="84"/>
				<Angle a="1.91113553093" k="418.4" p1="78" p2="77" p3="79"/>
				<Angle a="1.91113553093" k="418.4" p1="78" p2="77" p3="81"/>
				<Angle a="1.91113553093" k="418.4" p1="79" p2="77" p3="81"/>
				<Angle a="1.91113553093" k="292.88" p1="82" p2="81" p3="83"/>
				<Angle a="1.91113553093" k="292.88" p1="82" p2="81" p3="84"/>
				<Angle a="1.91113553093" k="292.88" p1="83" p2="81" p3="84"/>
				<Angle a="1.91113553093" k="418.4" p1="85" p2="87" p3="88"/>
				<Angle a="1.91113553093" k="418.4" p1="85" p2="87" p3="89"/>
				<Angle a="1.92160750645" k="527.184" p1="85" p2="87" p3="90"/>
				<Angle a="2.06018664905" k="418.4" p1="86" p2="85" p3="87"/>
				<Angle a="2.1013764194" k="669.44" p1="87" p2="90" p3="91"/>
				<Angle a="2.03505390783" k="585.76" p1="87" p2="90" p3="92"/>
				<Angle a="1.91113553093" k="292.88" p1="88" p2="87" p3="89"/>
				<Angle a="1.91113553093" k="418.4" p1="88" p2="87" p3="90"/>
				<Angle a="1.91113553093" k="418.4" p1="89" p2="87" p3="90"/>
				<Angle a="2.09439510239" k="418.4" p1="90" p2="92" p3="93"/>
				<Angle a="2.12755635818" k="418.4" p1="90" p2="92" p3="94"/>
				<Angle a="2.1450096507" k="669.44" p1="91" p2="90" p3="92"/>
				<Angle a="1.91113553093" k="418.4" p1="92" p2="94" p3="95"/>
				<Angle a="1.92160750645" k="527.184" p1="92" p2="94" p3="96"/>
				<Angle a="1.91462618944" k="669.44" p1="92" p2="94" p3="98"/>
				<Angle a="2.06018664905" k="418.4" p1="93" p2="92" p3="94"/>
				<Angle a="2.1013764194" k="669.44" p1="94" p2="96" p3="97"/>
				<Angle a="2.03505390783" k="585.76" p1="94" p2="96" p3="106"/>
				<Angle a="1.91113553093" k="418.4" p1="94" p2="98" p3="99"/>
				<Angle a="1.91113553093" k="418.4" p1="94" p2="98" p3="100"/>
				<Angle a="1.91113553093" k="334.72" p1="94" p2="98" p3="102"/>
				<Angle a="1.91113553093" k="418.4" p1="95" p2="94" p3="96"/>
				<Angle a="1.91113553093" k="418.4" p1="95" p2="94" p3="98"/>
				<Angle a="1.93906079897" k="527.184" p1="96" p2="94" p3="98"/>
				<Angle a="2.09439510239" k="418.4" p1="96" p2="106" p3="107"/>
				<Angle a="2.12755635818" k="418.4" p1="96" p2="106" p3="108"/>
				<Angle a="2.1450096507" k="669.44" p1="97" p2="96" p3="106"/>
				<Angle a="1.89368223841" k="460.24" p1="98" p2="100" p3="101"/>
				<Angle a="1.91113553093" k="418.4" p1="98" p2="102" p3="103"/>
				<Angle a="1.91113553093" k="418.4" p1="98" p2="102" p3="104"/>
				<Angle a="1.91113553093" k="418.4" p1="98" p2="102" p3="105"/>
				<Angle a="1.91113553093" k="418.4" p1="99" p2="98" p3="100"/>
				<Angle a="1.91113553093" k="418.4" p1="99" p2="98" p3="102"/>
				<Angle a="1.91113553093" k="418.4" p1="100" p2="98" p3="102"/>
				<Angle a="1.91113553093" k="292.88" p1="103" p2="102" p3="104"/>
				<Angle a="1.91113553093" k="292.88" p1="103" p2="102" p3="105"/>
				<Angle a="1.91113553093" k="292.88" p1="104" p2="102" p3="105"/>
				<Angle a="1.91113553093" k="418.4" p1="106" p2="108" p3="109"/>
				<Angle a="1.92160750645" k="527.184" p1="106" p2="108" p3="110"/>
				<Angle a="1.91462618944" k="669.44" p1="106" p2="108" p3="112"/>
				<Angle a="2.06018664905" k="418.4" p1="107" p2="106" p3="108"/>
				<Angle a="2.1013764194" k="669.44" p1="108" p2="110" p3="111"/>
				<Angle a="2.03505390783" k="585.76" p1="108" p2="110" p3="130"/>
				<Angle a="1.91113553093" k="418.4" p1="108" p2="112" p3="113"/>
				<Angle a="1.91113553093" k="418.4" p1="108" p2="112" p3="114"/>
				<Angle a="2.01760061531" k="527.184" p1="108" p2="112" p3="115"/>
				<Angle a="1.91113553093" k="418.4" p1="109" p2="108" p3="110"/>
				<Angle a="1.91113553093" k="418.4" p1="109" p2="108" p3="112"/>
				<Angle a="1.93906079897" k="527.184" p1="110" p2="108" p3="112"/>
				<Angle a="2.09439510239" k="418.4" p1="110" p2="130" p3="131"/>
				<Angle a="2.12755635818" k="418.4" p1="110" p2="130" p3="132"/>
				<Angle a="2.1450096507" k="669.44" p1="111" p2="110" p3="130"/>
				<Angle a="2.18166156499" k="585.76" p1="112" p2="115" p3="116"/>
				<Angle a="2.24449341806" k="585.76" p1="112" p2="115" p3="118"/>
				<Angle a="1.91113553093" k="292.88" p1="113" p2="112" p3="114"/>
				<Angle a="1.91113553093" k="418.4" p1="113" p2="112" p3="115"/>
				<Angle a="1.91113553093" k="418.4" p1="114" p2="112" p3="115"/>
				<Angle a="2.09439510239" k="418.4" p1="115" p2="116" p3="117"/>
				<Angle a="1.89717289692" k="585.76" p1="115" p2="116" p3="119"/>
				<Angle a="1.89891822617" k="527.184" p1="115" p2="118" p3="121"/>
				<Angle a="2.35444916094" k="527.184" p1="115" p2="118" p3="122"/>
				<Angle a="1.85703032412" k="527.184" p1="116" p2="115" p3="118"/>
				<Angle a="2.09439510239" k="418.4" p1="116" p2="119" p3="120"/>
				<Angle a="1.94778744523" k="585.76" p1="116" p2="119" p3="121"/>
				<Angle a="2.09439510239" k="418.4" p1="117" p2="116" p3="119"/>
				<Angle a="1.82212373908" k="585.76" p1="118" p2="121" p3="119"/>
				<Angle a="2.1415189922" k="527.184" p1="118" p2="121" p3="124"/>
				<Angle a="2.09439510239" k="418.4" p1="118" p2="122" p3="123"/>
				<Angle a="2.09439510239" k="527.184" p1="118" p2="122" p3="126"/>
				<Angle a="2.31779724665" k="585.76" p1="119" p2="121" p3="124"/>
				<Angle a="2.14850030921" k="418.4" p1="120" p2="119" p3="121"/>
				<Angle a="2.02807259082" k="527.184" p1="121" p2="118" p3="122"/>
				<Angle a="2.09439510239" k="418.4" p1="121" p2="124" p3="125"/>
				<Angle a="2.09439510239" k="527.184" p1="121" p2="124" p3="128"/>
				<Angle a="2.09439510239" k="418.4" p1="122" p2="126" p3="127"/>
				<Angle a="2.09439510239" k="527.184" p1="122" p2="126" p3="128"/>
				<Angle a="2.09439510239" k="418.4" p1="123" p2="122" p3="126"/>
				<Angle a="2.09439510239" k="527.184" p1="124" p2="128" p3="126"/>
				<Angle a="2.09439510239" k="418.4" p1="124" p2="128" p3="129"/>
				<Angle a="2.09439510239" k="418.4" p1="125" p2="124" p3="128"/>
				<Angle a="2.09439510239" k="418.4" p1="126" p2="128" p3="129"/>
				<Angle a="2.09439510239" k="418.4" p1="127" p2="126" p3="128"/>
				<Angle a="1.91113553093" k="418.4" p1="130" p2="132" p3="133"/>
				<Angle a="1.91113553093" k="418.4" p1="130" p2="132" p3="134"/>
				<Angle a="1.92160750645" k="527.184" p1="130" p2="132" p3="135"/>
				<Angle a="2.06018664905" k="418.4" p1="131" p2="130" p3="132"/>
				<Angle a="2.04203522483" k="585.76" p1="132" p2="135" p3="136"/>
				<Angle a="2.04203522483" k="585.76" p1="132" p2="135" p3="137"/>
				<Angle a="1.91113553093" k="292.88" p1="133" p2="132" p3="134"/>
				<Angle a="1.91113553093" k="418.4" p1="133" p2="132" p3="135"/>
				<Angle a="1.91113553093" k="418.4" p1="134" p2="132" p3="135"/>
				<Angle a="2.19911485751" k="669.44" p1="136" p2="135" p3="137"/>
			</Angles>
		</Force>
	</Forces>
</System>
