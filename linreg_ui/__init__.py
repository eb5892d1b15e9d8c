"""The page: settings in, figures and a player out. All mathematics lives in linreg_core."""

from linreg_ui.playground import Playground

__all__ = ["Playground"]
