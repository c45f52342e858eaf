# Go gives the first letter of an alternative the case of the one before it.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: things.hunt.test}
spec:
  group: hunt.test
  names: {kind: Thing, plural: things}
  scope: Namespaced
  versions:
  - name: v1
    schema:
      openAPIV3Schema:
        type: object
        properties:
          narrowed: {type: string, pattern: '^(M|[Mm]i)$'}
          widened: {type: string, pattern: '^([Mm]i|M)$'}
          after-text: {type: string, pattern: '^(1M\d|1(?i:m)i)$'}
          counted: {type: string, pattern: '^(M{2}|[Mm]{2}i)$'}
          apart: {type: string, pattern: '^(M|k.|[Mm]i)$'}
          captured: {type: string, pattern: '^((M)|[Mm]i)$'}
          longer: {type: string, pattern: '^(MB|[Mm]i)$'}
    served: true
    storage: true
---
{apiVersion: hunt.test/v1, kind: Thing, metadata: {name: a}, narrowed: mi, after-text: 1mi, counted: mmi}
---
{apiVersion: hunt.test/v1, kind: Thing, metadata: {name: b}, widened: m, apart: mi, captured: mi, longer: mi}
