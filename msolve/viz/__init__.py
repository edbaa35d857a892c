"""Pictures of boards and results. Values reach them through their own `.plot()`; nothing here loads until then."""

__all__: list[str] = []
