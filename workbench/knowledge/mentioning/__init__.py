"""Which ingredients a name mentions: a filter over what the reader finds in it. It serves every condition alike."""
