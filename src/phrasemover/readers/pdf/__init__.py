"""Reading PDF files: characters into words, words into lines, and lines into blocks."""
