# The merged object is converted to the last applied version, where its set has one value twice.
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
          spec: {properties: {b: {items: {type: number}, type: array, x-kubernetes-list-type: set}}, type: object}
        type: object
    served: true
    storage: true
  - {name: v3, schema: {openAPIV3Schema: {x-kubernetes-preserve-unknown-fields: true}}, served: true, storage: false}
---
{apiVersion: hunt.test/v1, kind: Thing, metadata: {name: r7}, spec: {}}
---
{apiVersion: hunt.test/v3, kind: Thing, metadata: {name: r7}, spec: {b: [3000001.5, 3000001.5]}}
