"""The embedded broker: kombu's SQL transport, on a SQLite file of its own."""

from typing import Any

from kombu.transport import sqlalchemy


class Channel(sqlalchemy.Channel):
    def _engine_from_config(self) -> Any:
        engine = super()._engine_from_config()
        with engine.connect() as connection:
            connection.exec_driver_sql("PRAGMA journal_mode=WAL")
        return engine

    def _put(self, queue: str, payload: Any, **kwargs: Any) -> None:  # type: ignore[override]
        # The transport keeps consumed messages, and every poll would scan them.
        self.session.query(self.message_cls).filter_by(visible=False).delete()
        super()._put(queue, payload, **kwargs)


class Transport(sqlalchemy.Transport):
    Channel = Channel
    can_parse_url = True
    polling_interval = 0.1  # the transport rejects this as an option; its default of a second delays every job
