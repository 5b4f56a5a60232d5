"""The same for many words at once. Seeded tests hold each part to its plain twin in the folder above."""
