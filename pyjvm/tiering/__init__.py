"""When methods move between tiers: policy, installing code, OSR and deoptimisation."""
