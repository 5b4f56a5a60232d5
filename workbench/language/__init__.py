"""Tag form, stems, denials and label wording."""
