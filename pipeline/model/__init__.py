"""The types that pass between stages. Nothing here touches the outside world."""
