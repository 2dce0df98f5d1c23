"""The Γ-Trans paper's experiment, with held-out figures beside the paper's kind."""
