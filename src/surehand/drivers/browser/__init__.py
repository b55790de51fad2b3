"""Web applications, through Playwright and the user's Chromium, Chrome or Edge."""
