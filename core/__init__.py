"""What every layer speaks: money, vocabulary, columns, random streams and input errors."""
