"""Storage for passwords and passphrases. They go in the system keyring, and nowhere else."""

_SERVICE = "ErosionDesk"


def load(name: str) -> str | None:
    """The stored secret, or None if there is none or the keyring is unavailable."""
    import keyring

    try:
        return keyring.get_password(_SERVICE, name) if _is_safe() else None
    except Exception:  # Each keyring backend raises its own exception types.
        return None


def keep(name: str, secret: str) -> bool:
    """Store a secret. Return False if there is no keyring, so the user must type it each time."""
    import keyring

    try:
        if _is_safe():
            keyring.set_password(_SERVICE, name, secret)
    except Exception:
        return False
    return load(name) == secret


def _is_safe() -> bool:
    """Whether the keyring backend is secure.

    The library gives a priority below 1 to backends that store nothing, or store it in a file.
    """
    import keyring

    backend = keyring.get_keyring()
    return next(iter(getattr(backend, "backends", ())), backend).priority >= 1
