"""What every layer may use: settings, files, progress and text. It imports no other layer."""
