"""The fillable PDF forms: what each asks, and reading one back. `reports` lays them out."""
