"""How results are shown: sentences, terminal text, figures, the card for one image and the report of an audit."""
