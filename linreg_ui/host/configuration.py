"""Read Streamlit's configuration once. It would otherwise do so in every run, for a fifth of a quick run's time."""

from functools import cache

from streamlit import config
from streamlit.proto.NewSession_pb2 import CustomThemeConfig
from streamlit.runtime import app_session

_fill_in = app_session._populate_theme_msg


@cache
def _theme(section: str) -> bytes:
    _fill_in(theme := CustomThemeConfig(), section)
    return theme.SerializeToString()


def _copy_in(msg: CustomThemeConfig, section: str = "theme") -> None:
    if theme := _theme(section):
        msg.MergeFromString(theme)


def remember_configuration() -> None:
    app_session._populate_theme_msg = _copy_in
    config.is_manually_set = cache(config.is_manually_set)
