# spec.b: FieldValueTypeInvalid: Invalid value: "null": spec.b in body must be of type array: "null"
# Found by `crdmatrix hunt`: seed 21, case 6 (ratcheting).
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
            properties: {b: {items: {type: integer}, type: array, x-kubernetes-list-type: set}}
            type: object
        type: object
    served: true
    storage: true
---
apiVersion: hunt.test/v1
kind: Thing
metadata: {name: r1}
spec: {b: []}
---
apiVersion: hunt.test/v1
kind: Thing
metadata: {name: r1}
spec: {b: [-6]}
---
apiVersion: hunt.test/v1
kind: Thing
metadata: {name: r1}
