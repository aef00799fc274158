from zsc.runtime.untouched import remember

__all__ = ["remember"]
