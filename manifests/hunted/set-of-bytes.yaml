# A set of bytes cannot be searched: the server's panic propagates through every function that compares.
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
            properties: {s: {items: {format: byte, type: string}, type: array, maxItems: 2, x-kubernetes-list-type: set}}
            type: object
            x-kubernetes-validations: [{rule: "[self].lastIndexOf(self) < 0"}, {rule: "self.s == self.s"}, {rule: "self in [self]"}, {rule: "[self] == [self]"}, {rule: "size(self.s + self.s) > 0"}]
        type: object
    served: true
    storage: true
---
{apiVersion: hunt.test/v1, kind: Thing, metadata: {name: r6}, spec: {s: [YWJj]}}
