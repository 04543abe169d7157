"""Passwords and passphrases, in the system's keyring or nowhere."""

_SERVICE = "ErosionDesk"


def recall(name: str) -> str | None:
    import keyring

    try:
        return keyring.get_password(_SERVICE, name) if _is_safe() else None
    except Exception:  # Each system's keyring fails in ways of its own.
        return None


def keep(name: str, secret: str) -> bool:
    """False if there is no keyring, so that it must be asked for each time."""
    import keyring

    try:
        if _is_safe():
            keyring.set_password(_SERVICE, name, secret)
    except Exception:
        return False
    return recall(name) == secret


def _is_safe() -> bool:
    """The keyring library ranks below 1 the backends that keep nothing, or keep it in a file."""
    import keyring

    backend = keyring.get_keyring()
    return next(iter(getattr(backend, "backends", ())), backend).priority >= 1
