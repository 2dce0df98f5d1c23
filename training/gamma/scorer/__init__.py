"""The scorer that is served: Γ-Trans over passages, words and shape, and a last stage."""
