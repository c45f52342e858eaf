# The items that + adds to a list of the resource have been parsed, and cannot be read again.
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
        properties:
          spec:
            properties: {"true": {items: {format: date-time, type: string}, type: array}}
            type: object
            x-kubernetes-validations: [{rule: "[(self.__true__ + self.__true__).min()].size() < 0"}]
        type: object
    served: true
    storage: true
---
{apiVersion: hunt.test/v1, kind: Thing, metadata: {name: r1}, spec: {"true": ["2001-02-03T04:05:06.123+05:30"]}}
