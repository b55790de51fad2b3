"""A run as a page. The console draws its runs and rows with the same parts."""
