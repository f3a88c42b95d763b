"""Writes the Avro and Protobuf test vectors with Confluent's Python serdes, and protoc's descriptors.

Needs protoc, confluent-kafka, fastavro, protobuf and googleapis-common-protos. The build does not run it.
"""
import datetime as dt
import json
import pathlib
import subprocess
import sys
import tempfile
import uuid
from decimal import Decimal

from confluent_kafka.schema_registry import Schema, SchemaReference, header_schema_id_serializer
from confluent_kafka.schema_registry._sync.mock_schema_registry_client import MockSchemaRegistryClient
from confluent_kafka.schema_registry.avro import AvroSerializer
from confluent_kafka.schema_registry.protobuf import ProtobufSerializer, decimal_to_protobuf
from confluent_kafka.serialization import MessageField, SerializationContext
from confluent_kafka.schema_registry.confluent.types import decimal_pb2
from google.protobuf import descriptor_pb2, json_format
from google.type import date_pb2

TESTS = pathlib.Path(__file__).resolve().parent.parent
RESOURCES = TESTS / "resources/dev/sluice/schema"
PLACED = dt.datetime(2027, 1, 1, tzinfo=dt.timezone.utc)
TOPIC_NAMES = {"subject.name.strategy.type": "TOPIC"}
IN_HEADER = {**TOPIC_NAMES, "schema.id.serializer": header_schema_id_serializer}


class Vectors:
    def __init__(self):
        self.registry = MockSchemaRegistryClient({"url": "mock://"})
        self.records = {}

    def add(self, topic, serializer, value):
        context = SerializationContext(topic, MessageField.VALUE, [])
        self.records[topic] = {"value": serializer(value, context).hex()}
        if context.headers:
            self.records[topic]["header"] = context.headers[-1][1].hex()

    def save(self, name):
        versions = [self.registry.get_latest_version(subject) for subject in sorted(self.registry.get_subjects())]
        schemas = [{"subject": each.subject, "id": each.schema_id, "guid": each.guid, **each.schema.to_dict()}
                   for each in versions]
        (RESOURCES / name).write_text(json.dumps({"schemas": schemas, "records": self.records}, indent=1) + "\n")


def record(name, **fields):
    return json.dumps({"type": "record", "name": name, "fields": [{"name": k, "type": v} for k, v in fields.items()]})


def logical(base, name, /, **more):
    return {"type": base, "logicalType": name, **more}


def avro():
    vectors = Vectors()

    def add(topic, schema, value, conf=TOPIC_NAMES):
        vectors.add(topic, AvroSerializer(vectors.registry, schema, conf=conf), value)

    order = {"id": 7, "customer_name": "Zoë", "note": None, "total": Decimal("-12.34"), "placed": PLACED,
             "status": "PAID", "lines": [{"sku": "a", "quantity": 2}], "tags": {"k": "v"}}
    add("order", (TESTS / "avro/order.avsc").read_text(), order)
    add("header", (TESTS / "avro/order.avsc").read_text(), order, IN_HEADER)
    add("bytes", '"bytes"', b"\1\2\3")
    add("string", '"string"', "hi")
    add("long", '"long"', -65)
    add("values", record("Values", flag="boolean", single="float", ratio="double", raw="bytes",
                         fixed=logical("fixed", "decimal", name="Money", size=8, precision=18, scale=4),
                         uuid=logical("string", "uuid"), day=logical("int", "date"), time=logical("long", "time-micros"),
                         early=logical("long", "timestamp-micros"), local=logical("long", "local-timestamp-millis"),
                         either=["null", "long", "string"]),
        {"flag": True, "single": 1.5, "ratio": 0.1, "raw": b"\1\2\3", "fixed": Decimal("-0.0001"),
         "uuid": uuid.UUID(int=1), "day": dt.date(1969, 12, 31), "time": dt.time(10, 0),
         "early": dt.datetime(1969, 12, 31, 23, 59, 59, 999999, dt.timezone.utc),
         "local": dt.datetime(2027, 1, 1, 10, 0), "either": "17"})
    vectors.registry.register_schema("city", Schema(record("geo.City", city="string"), "AVRO"))
    vectors.registry.register_schema("address", Schema(record("geo.Address", place="geo.City"), "AVRO",
                                                       [SchemaReference("geo.City", "city", 1)]))
    add("references", Schema(record("Customer", address="geo.Address"), "AVRO",
                             [SchemaReference("geo.Address", "address", 1)]), {"address": {"place": {"city": "Lyon"}}})
    vectors.save("avro/confluent-vectors.json")


def protobuf(folder):
    sources = RESOURCES / "protobuf"
    libraries = pathlib.Path(date_pb2.__file__).parents[2]
    known = descriptor_pb2.FileDescriptorSet()
    decimal_pb2.DESCRIPTOR.CopyToProto(known.file.add())
    known.file[0].name = "confluent/type/decimal.proto"
    (folder / "known").write_bytes(known.SerializeToString())
    paths = [f"-I{TESTS / 'proto'}", f"-I{sources}", f"-I{libraries}", f"--descriptor_set_in={folder / 'known'}"]
    subprocess.run(["protoc", *paths, f"--python_out={folder}", "shop/order.proto", "shop/address.proto"], check=True)
    google = sorted(str(path.relative_to(libraries)) for path in libraries.glob("google/type/*.proto"))
    subprocess.run(["protoc", *paths, "--include_imports", f"-o{folder / 'all'}", "grammar.proto", "edition.proto",
                    "values.proto", *google], check=True)
    files = descriptor_pb2.FileDescriptorSet.FromString((folder / "all").read_bytes()).file
    ours = [file for file in files if not file.name.startswith("google/protobuf/")]
    (sources / "protoc.binpb").write_bytes(descriptor_pb2.FileDescriptorSet(file=ours).SerializeToString())
    sys.path.append(str(folder))
    from shop.order_pb2 import Order, Refund
    from google.protobuf import message_factory

    vectors = Vectors()

    def add(topic, message, conf=TOPIC_NAMES):
        vectors.add(topic, ProtobufSerializer(type(message), vectors.registry, conf), message)

    add("order", Order(id=7, customer_name="Zoë", placed=PLACED, status="PAID", tags={"k": "v"},
                       lines=[{"sku": "a", "quantity": -2}], address={"city": "Lyon"}, voucher=2**64 - 1))
    add("empty", Order())
    add("second", Refund(id=150))
    add("nested", Refund.Reason(text="late"))
    add("header", Refund(id=150), IN_HEADER)
    values = message_factory.GetMessages(list(files))["values.Values"]()
    json_format.ParseDict({"text": {"value": "0.10"}, "day": {"year": 2027, "month": 1, "day": 2},
                           "time": {"hours": 10}, "span": "-1.5s", "wrapped": 0, "any_json": {"a": [1, None, "x", 0.5]},
                           "money": {"currency_code": "EUR", "units": 3}, "unsigned": 2**32 - 1, "raw": "AQID",
                           "ratios": [0.1, "NaN"], "flags": {"-1": True}}, values)
    values.binary.ParseFromString(decimal_to_protobuf(Decimal("-12.34"), 2).SerializeToString())
    add("values", values)
    vectors.save("protobuf/confluent-vectors.json")


avro()
with tempfile.TemporaryDirectory() as temporary:
    protobuf(pathlib.Path(temporary))
