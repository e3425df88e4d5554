<?xml version="1.0" ?>
<Generator platform="" type="BioEmuGenerator" version="1">
	<Model config="" hash="c0a469f06c3278d8642042e3e900ec18c4a5e59bf9728d81bfb6246103eab43e" name="/tmp/format1/training"/>
	<Embedding hash="9ba7f07ed154a0f15ebce163a288d1f0ba3980f6ca9cc20b1c86c804567a68f2" pair="/tmp/format1/training/embeddings/6161c94bd18f1895f7b621ec473802cd87c7fbd5517c84a69d02a256c6984477_pair.npy" sequence="GYDP" single="/tmp/format1/training/embeddings/6161c94bd18f1895f7b621ec473802cd87c7fbd5517c84a69d02a256c6984477_single.npy"/>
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
