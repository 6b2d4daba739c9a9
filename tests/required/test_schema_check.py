"""The `json` check with a JSON Schema."""

import json
import random

import jsonschema
import pytest
from checking import configure, outputs, values
from workspace import assert_names

DRAFT_7 = "http://json-schema.org/draft-07/schema#"


def with_schema(project, schema, *texts):
    project.write("schema.json", json.dumps(schema))
    configure(project, outputs(*texts), accuracy={"check": "json", "schema": "schema.json"})


@pytest.mark.parametrize(
    ("schema", "named"),
    [
        ({"properties": {"a": {"requried": ["b"]}}}, ["#/properties/a", "required"]),
        ({"name": "reply", "schema": {"type": "object"}}, ["name"]),
        ({"unevaluatedProperties": False}, ["unevaluatedProperties"]),
        ({"properties": {"a": {"required": True}}}, ["required"]),
        ({"type": "int"}, ["integer"]),
        ({"format": "iri"}, ["iri", "pattern"]),
        ({"exclusiveMinimum": True}, ["exclusiveMinimum"]),
        ({"then": {"type": "string"}}, ["then", "if"]),
        ({"additionalItems": False}, ["additionalItems"]),
        ({"patternProperties": {"(a": {}}}, ["patternProperties"]),
        ({"$ref": "other.json#/a"}, ["$ref", "other.json"]),
        ({"$ref": "#/$defs/absent"}, ["#/$defs/absent"]),
        ({"anyOf": [{"$ref": "#"}]}, ["$ref"]),
        ({"items": {"$id": "item.json"}}, ["$id"]),
        (["type"], ["object"]),
    ],
)
def test_a_schema_that_cannot_be_enforced_in_full_is_refused(project, schema, named):
    with_schema(project, schema, "{}")
    assert_names(project.assize("check", code=2).err, "schema.json", *named)


@pytest.mark.parametrize(
    ("schema", "good", "bad"),
    [
        ({"format": "date"}, "2024-02-29", "2023-02-29"),
        ({"format": "date-time"}, "2024-01-02T09:30:00+01:00", "2024-01-02T09:30:00"),
        ({"format": "time"}, "09:30:00Z", "24:00:00Z"),
        ({"format": "email"}, "a.b+c@example.org", "a b@example.org"),
        ({"format": "hostname"}, "a-b.example.org", "-a.example.org"),
        ({"format": "uri"}, "https://example.org/a%20b?c", "example.org/a"),
        ({"format": "uuid"}, "123e4567-e89b-12d3-a456-426614174000", "123e4567"),
        ({"format": "ipv4"}, "192.0.2.1", "192.0.2.256"),
        ({"format": "ipv6"}, "2001:db8::1", "2001:db8::1\0"),
        ({"pattern": r"^[\u0041-\u005a]+$"}, "AZ", "AZ\n"),
        ({"format": "uri"}, "http://[::1]:80/path", "http://example.com:abc/path"),
        ({"format": "uri-reference"}, "../a?b#c", "1a:b"),
        ({"format": "time"}, "15:59:60-08:00", "22:59:60Z"),
        ({"format": "duration"}, "-P1DT1.5S", "P1DT"),
        ({"format": "uuid4", "type": "string"}, "only a note", 1),
        ({"pattern": r"^\S[\S]$"}, "aé", "a\u00a0"),
        ({"pattern": r"^\s[^\s].$"}, "\u3000a😀", "\u3000a\r"),
        ({"pattern": r"^\u{1F600}\ud83d\ude00\xe9\cJ[$.]$"}, "😀😀é\n$", "😀😀é\na"),
        ({"pattern": r"^(?!^[-+.]*$)[+-]?0*\d*\.?\d*$"}, "1.50", "-"),
        ({"pattern": r"^(?!\.)(?!.*\.\.)[\w.]+@\w+$"}, "a.b@c", "a..b@c"),
        ({"pattern": r"^(?=\d)(\d)\1$"}, "11", "11\n"),
        ({"pattern": r"^(?=\d)\S+$"}, "1é", "١é"),
        ({"multipleOf": 0.123456789}, 0.246913578, 1e308),
        ({"$schema": DRAFT_7, "$ref": "#/definitions/a", "definitions": {"a": {"minimum": 1}}, "maximum": 1}, 2, 0),
        ({"$ref": "#/$defs/a", "$defs": {"a": {"minimum": 1}}, "maximum": 1}, 1, 2),
        ({"maxLength": 2}, "é😀", "a\0b"),
        ({"multipleOf": 0.01}, 19.99, 19.995),
        ({"multipleOf": 5}, 10.0, 10.5),
        ({"maximum": 2**53}, 2**53, 2**53 + 1),
        ({"$ref": "#/$defs/a%20~1b", "$defs": {"a /b": {"type": "null"}}}, None, 0),
        ({"items": [{"type": "null"}], "additionalItems": False}, [None], [None, None]),
        ({"dependencies": {"a": ["b"]}}, {"b": 1}, {"a": 1}),
    ],
)
def test_keywords_at_their_edges(project, schema, good, bad):
    with_schema(project, schema, json.dumps(good), json.dumps(bad))
    assert values(project.run()) == [1, 0]


def test_a_pattern_that_backtracks_too_far_gives_no_result(project):
    texts = ["aa", "a" * 60 + "!", "a" * 30_000]
    with_schema(project, {"not": {"pattern": "^(?=a)(a|aa)+$"}}, *map(json.dumps, texts))
    assert values(project.run()) == [0, None, None]


def test_a_recursive_choice_ends_on_a_deep_value_and_names_the_place(project):
    branch = [{"properties": {"a": {"$ref": "#"}, "op": {"const": op}}, "type": "object"} for op in (1, 2)]
    deep = [('{"a":' * 199 + leaf + ',"op":2}' * 199) for leaf in ("{}", "0")]
    with_schema(project, {"anyOf": branch}, *deep, '{"a": {"op": 3}}')
    run = project.run()
    assert values(run) == [1, 0, 0]
    assert "/a/op" in run.by_id["c2"]["rationale"]


def test_the_longest_chain_of_schemas_fits_the_stack_on_the_deepest_value(project):
    schema = {"items": {"$ref": "#"}, "type": "array"}
    for _ in range(14):
        schema = {"allOf": [schema]}
    with_schema(project, schema, *("[" * 200 + leaf + "]" * 200 for leaf in ("", "0")))
    assert values(project.run()) == [1, 0]
    with_schema(project, {"allOf": [schema]}, "[]")
    assert_names(project.assize("check", code=2).err, 16)


def random_value(chance, depth=2):
    kind = chance.randrange(4 if depth else 2)
    if kind < 2:
        return chance.choice([None, "", "a", "ab", "éb", 2, 2.0, 3, -4, 2.5])
    items = [random_value(chance, depth - 1) for _ in range(chance.randrange(4))]
    return items if kind == 2 else dict(zip(chance.sample(["a", "b", "ab"], 3), items, strict=False))


def random_schema(chance, depth=2, may_refer=False):
    def part():
        return random_schema(chance, depth - 1, may_refer=True)

    def same():
        return random_schema(chance, depth - 1, may_refer)

    sizes = [f"{side}{what}" for side in ("min", "max") for what in ("Length", "Items", "Properties")]
    types = ["null", "integer", "number", "string", "array", "object"]
    keywords = [
        lambda: {"type": chance.sample(types, 3)},
        lambda: {"enum": [random_value(chance, 1) for _ in range(6)]},
        lambda: {"const": random_value(chance, 0)},
        lambda: {chance.choice(["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"]): 2},
        lambda: {chance.choice(sizes): chance.randrange(3)},
        lambda: {"pattern": chance.choice(["^a", "b$"])},
        lambda: {"required": chance.sample(["a", "b"], 1)},
        lambda: {"dependentRequired": {"a": ["b"]}},
        lambda: {"uniqueItems": True},
        lambda: {"$ref": "#"} if may_refer else {},
    ]
    nested = [
        lambda: {"properties": {"a": part()}, "additionalProperties": chance.choice([True, False, part()])},
        lambda: {"patternProperties": {"b$": part()}},
        lambda: {"propertyNames": part()},
        lambda: {"dependentSchemas": {"a": same()}},
        lambda: {"items": part()},
        lambda: {"prefixItems": [part()], "items": chance.choice([True, False])},
        lambda: {"contains": part(), "minContains": chance.randint(1, 2), "maxContains": 2},
        lambda: {chance.choice(["allOf", "anyOf", "oneOf"]): [same(), same()]},
        lambda: {"not": same()},
        lambda: {"if": same(), "then": same(), "else": same()},
    ]
    chosen = chance.sample(keywords + 2 * nested if depth else keywords, chance.randint(1, 2))
    return {key: value for make in chosen for key, value in make().items()}


def test_random_schemas_agree_with_another_validator(project):
    chance = random.Random(1)
    schemas = {f"m{number}": random_schema(chance) for number in range(200)}
    instances = [random_value(chance) for _ in range(50)]
    for name, schema in schemas.items():
        project.write(f"{name}.json", json.dumps(schema))
    metrics = {name: {"check": "json", "schema": f"{name}.json"} for name in schemas}
    configure(project, outputs(*map(json.dumps, instances)), **metrics)
    rows = project.run().rows
    validators = {name: jsonschema.Draft202012Validator(schema) for name, schema in schemas.items()}
    for row in rows:
        instance = instances[row["position"]]
        assert row["value"] == validators[row["metric"]].is_valid(instance), (schemas[row["metric"]], instance)
    assert 0.2 < sum(row["value"] for row in rows) / (len(schemas) * len(instances)) < 0.8
