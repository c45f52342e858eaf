# The old and the new schema of `spec`, and each change as: severity, name, path, effect of its counterexample.

# Fields and pruning
- old: {type: object, properties: {a: {type: string}}}
  new: {type: object, properties: {b: {type: string}}}
  expected: breaking field-removed .spec.a pruned; compatible field-added .spec.b
- old: {type: object, additionalProperties: {type: array, items: {type: object, properties: {a: {type: boolean}}}}}
  new: {type: object, additionalProperties: {type: array, items: {type: object}}}
  expected: breaking field-removed .spec[*][*].a pruned
- old: {type: object, x-kubernetes-preserve-unknown-fields: true}
  new: {type: object}
  expected: breaking pruning-enabled .spec[*] pruned
- old: {type: object}
  new: {type: object, x-kubernetes-preserve-unknown-fields: true}
  expected: compatible pruning-disabled .spec
- old: {type: object, x-kubernetes-preserve-unknown-fields: true}
  new: {type: object, x-kubernetes-preserve-unknown-fields: true, properties: {a: {type: integer}}}
  expected: breaking type-changed .spec.a rejected
- old: {type: object, properties: {a: {type: integer, minimum: 1}}}
  new: {type: object, x-kubernetes-preserve-unknown-fields: true}
  expected: risky type-widened .spec.a; compatible pruning-disabled .spec
- old: {type: object, x-kubernetes-preserve-unknown-fields: true}
  new: {type: object, x-kubernetes-preserve-unknown-fields: true, x-kubernetes-embedded-resource: true}
  expected: breaking keyword-changed .spec rejected

# Types, nulls and defaults
- old: {type: number}
  new: {type: integer}
  expected: breaking type-changed .spec rejected
- old: {type: string}
  new: {x-kubernetes-int-or-string: true, anyOf: [{type: integer}, {type: string}]}
  expected: risky type-widened .spec
- old: {type: string, nullable: true}
  new: {type: string}
  expected: breaking nullable-removed .spec pruned
- old: {type: array, items: {type: string, nullable: true}}
  new: {type: array, items: {type: string, nullable: false}}
  expected: breaking nullable-removed .spec[*] rejected
- old: {type: string}
  new: {type: string, nullable: true, default: a, description: d}
  expected: risky default-changed .spec; risky nullable-added .spec; compatible description-changed .spec
- old: {type: object, required: [a], properties: {a: {type: string, default: x}}}
  new: {type: object, required: [a], properties: {a: {type: string}}}
  expected: breaking default-changed .spec.a rejected

# Required fields
- old: {type: object, required: [c], properties: {a: {type: string}, c: {type: string}}}
  new: {type: object, required: [a, b], properties: {a: {type: string}, b: {type: string, default: x}, c: {type: string}}}
  expected: >-
    breaking required-added .spec.a rejected; risky required-added .spec.b; compatible required-removed .spec.c;
    compatible field-added .spec.b
- old: {type: object}
  new: {type: object, properties: {a: {type: object, required: [b], properties: {b: {type: string}}}}}
  expected: compatible field-added .spec.a

# Enums and bounds
- old: {type: string, enum: [a, b]}
  new: {type: string, enum: [c, a]}
  expected: breaking enum-value-removed .spec rejected; risky enum-value-added .spec
- old: {type: string, enum: [a, b]}
  new: {type: string, enum: [b, a], maxLength: 1}
  expected: compatible bound-tightened .spec
- old: {type: string, pattern: '^[A-C]\d$'}
  new: {type: string, enum: [A0]}
  expected: breaking enum-added .spec rejected; risky pattern-removed .spec
- old: {type: number, minimum: 0, maximum: 9}
  new: {type: number, minimum: 0, exclusiveMinimum: true, maximum: 10}
  expected: breaking bound-tightened .spec rejected; compatible bound-relaxed .spec
- old: {type: integer, minimum: 1}
  new: {type: integer, minimum: 0, exclusiveMinimum: true, minLength: 0}
  expected: ""
- old: {type: integer, multipleOf: 2}
  new: {type: integer, multipleOf: 4}
  expected: breaking bound-tightened .spec rejected
- old: {type: string, pattern: '^[a-z]{1,63}(\.[a-z]{1,63})*$'}
  new: {type: string, pattern: '^[a-z]{1,63}(\.[a-z]{1,63})*$', minLength: 2, maxLength: 253}
  expected: breaking bound-tightened .spec rejected; breaking bound-tightened .spec rejected
- old: &ports
    type: array
    x-kubernetes-list-type: map
    x-kubernetes-list-map-keys: [name]
    items: {type: object, required: [name], properties: {name: {type: string, pattern: '^[a-z]+$'}, port: {type: integer}}}
  new: {<<: *ports, maxItems: 64}
  expected: breaking bound-tightened .spec rejected
- old: {type: object, additionalProperties: {type: string}}
  new: {type: object, additionalProperties: {type: string}, minProperties: 1, maxProperties: 8}
  expected: breaking bound-tightened .spec rejected; breaking bound-tightened .spec rejected
- old: {type: object, properties: {a: {type: string}}}
  new: {type: object, maxProperties: 1, properties: {a: {type: string}, b: {type: string, default: x}}}
  expected: risky bound-tightened .spec; risky field-added .spec.b
- old: {type: string, allOf: [{enum: [a, b]}, {enum: [a, b]}]}
  new: {type: string, enum: [a, b]}
  expected: risky junctor-changed .spec

# Patterns and formats
- old: {type: string, minLength: 1}
  new: {type: string, minLength: 1, pattern: '^[ -~]+$'}
  expected: breaking pattern-changed .spec rejected
- old: {type: string, pattern: '^[a-z0-9._]+$'}
  new: {type: string, pattern: '^[a-z0-9.]+$'}
  expected: breaking pattern-changed .spec rejected
- old: {type: string, pattern: '^[a-z]+$'}
  new: {type: string, pattern: '^[a-z0-9]+$'}
  expected: risky pattern-changed .spec
- old: {type: string}
  new: {type: string, format: date-time}
  expected: breaking format-changed .spec rejected
- old: {type: integer, format: int32}
  new: {type: integer, format: int64}
  expected: risky format-changed .spec

# Lists, maps and junctors
- old: {type: array, items: {type: string}}
  new: {type: array, items: {type: string}, x-kubernetes-list-type: set}
  expected: breaking list-type-changed .spec rejected
- old: {type: array, items: {type: string}}
  new: {type: array, items: {type: string}, x-kubernetes-list-type: atomic}
  expected: ""
- old: &keyed
    type: array
    x-kubernetes-list-type: map
    x-kubernetes-list-map-keys: [a, b]
    items: {type: object, required: [a, b], properties: {a: {type: string}, b: {type: integer}}}
  new: {<<: *keyed, x-kubernetes-list-map-keys: [a]}
  expected: breaking list-type-changed .spec rejected
- old: {<<: *keyed, x-kubernetes-list-map-keys: [a]}
  new: *keyed
  expected: risky list-type-changed .spec
- old: {type: object}
  new: {type: object, x-kubernetes-map-type: atomic}
  expected: risky map-type-changed .spec
- old: &union {type: object, properties: {a: {type: string}, b: {type: string}}, anyOf: [{required: [a]}, {required: [b]}]}
  new: {<<: *union, anyOf: null, oneOf: [{required: [a]}, {required: [b]}]}
  expected: breaking junctor-changed .spec rejected; risky junctor-changed .spec
- old: {type: string}
  new: {type: string, x-future: 1}
  expected: risky keyword-changed .spec

# Rules
- old: &source
    type: object
    properties: {type: {type: string, enum: [Git, OCI]}, url: {type: string}, depth: {type: integer}}
  new:
    <<: *source
    x-kubernetes-validations:
    - {rule: "!(has(self.type) && self.type == 'OCI' && has(self.depth) && self.depth > 40)", fieldPath: .depth}
  expected: breaking rule-added .spec rejected
- old: {<<: *source, x-kubernetes-validations: [{rule: "has(self.url) && self.url.startsWith('http')", message: m}]}
  new: {<<: *source, x-kubernetes-validations: [{rule: "has(self.url) && self.url.startsWith('https')", message: m}]}
  expected: breaking rule-changed .spec rejected
- old: {type: integer, x-kubernetes-validations: [{rule: self > 0}]}
  new: {type: integer, x-kubernetes-validations: [{rule: self >= 1}]}
  expected: risky rule-changed .spec
- old: {type: integer, x-kubernetes-validations: [{rule: self > 0}, {rule: self < 9}]}
  new: {type: integer, x-kubernetes-validations: [{rule: self > 0, message: m}]}
  expected: risky rule-removed .spec; compatible rule-message-changed .spec
- old: {type: string}
  new: {type: string, x-kubernetes-validations: [{rule: self == oldSelf, messageExpression: "'was ' + 'different'"}]}
  expected: breaking rule-added .spec rejected
- old: {type: string}
  new: {type: string, x-kubernetes-validations: [{rule: self.missing}]}
  expected: breaking crd-rejected; risky rule-added .spec
# Only the old rules tell how to make the removed field's parent valid.
- old:
    type: object
    required: [type]
    properties: {type: {type: string, enum: [A, B]}, a: {type: string}, b: {type: object, properties: {c: {type: string}}}, cidr: {type: string}}
    x-kubernetes-validations: &discriminator
    - rule: has(self.b) == (self.type == 'B')
    - rule: has(self.a) == (self.type == 'A')
    - rule: has(self.cidr) && self.cidr.matches('^[0-9]+/[0-9]+$')
  new:
    type: object
    required: [type]
    properties: {type: {type: string, enum: [A, B]}, a: {type: string}, b: {type: object}, cidr: {type: string}}
    x-kubernetes-validations: *discriminator
  expected: breaking field-removed .spec.b.c pruned
