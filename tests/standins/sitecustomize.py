"""Stand-ins for what the manual's snippets would download. test_manual.py puts this on each process's path."""

import os

if os.environ.get("STAND_IN_SERVER"):
    from openmmbioemu import Embedding, SequenceEncoder, colabfold
    from openmmbioemu.conditioning import takeEmbedding

    def embedAsTrpCage(_encoder, alignment, _settings):
        """The demo model's weights stand for the released ones, and understand no other embedding."""
        own = takeEmbedding("NLYIQWLKDGGPSSGRPPPS", None)
        embedding = Embedding(alignment.query, own.single, own.pair)
        embedding._native.setProvenance('{"validation": []}')
        return embedding

    SequenceEncoder._compute = embedAsTrpCage
    colabfold.PUBLIC_SERVER = os.environ["STAND_IN_SERVER"]
