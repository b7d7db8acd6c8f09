"""Fine-tuning: one path, `train`, and a task for each kind of model."""
