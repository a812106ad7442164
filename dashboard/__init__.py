"""The dashboard: Dash pages over run folders, the fee engine and the lessons."""
