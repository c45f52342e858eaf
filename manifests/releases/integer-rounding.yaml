# Numbers just below, just above and further from an integer, as integers and as multiples.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: things.rounding.test}
spec:
  group: rounding.test
  names: {kind: Thing, plural: things}
  scope: Cluster
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            counts: {type: array, items: {type: integer}}
            steps: {type: array, items: {type: number, multipleOf: 1.5}}
---
{apiVersion: rounding.test/v1, kind: Thing, metadata: {name: counts}, counts: [5.9999999999, -5.9999999999, 1.0000000001, 1.0000000015, 0.0000000001]}
---
{apiVersion: rounding.test/v1, kind: Thing, metadata: {name: near-multiples}, steps: [2.9999999999, -4.5000000001]}
---
{apiVersion: rounding.test/v1, kind: Thing, metadata: {name: further}, steps: [1.5000000022]}
