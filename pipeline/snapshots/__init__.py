"""Everything that docfresh keeps on disk between runs."""
