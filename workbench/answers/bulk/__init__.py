"""The answers of many products at once. Seeded tests hold each part to its plain twin in the folder above."""
