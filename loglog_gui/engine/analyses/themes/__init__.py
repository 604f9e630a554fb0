"""What a pile of documents is about, found without labels: themes, a map, and the documents most like one."""
