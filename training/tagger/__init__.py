"""The default tagger: PragTag and DISAPERE together, with aspects, context and a cascade."""
