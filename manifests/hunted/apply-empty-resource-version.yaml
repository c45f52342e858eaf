# metadata.resourceVersion: FieldValueInvalid: Invalid value: 0x0: must be specified for an update
# Found by `crdmatrix hunt`: seed 8, case 55 (metadata).
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: things.hunt.test}
spec:
  group: hunt.test
  names: {kind: Thing, plural: things}
  scope: Namespaced
  versions: [{name: v1, schema: {openAPIV3Schema: {type: object}}, served: true, storage: true}]
---
apiVersion: hunt.test/v1
kind: Thing
metadata: {name: r14}
---
apiVersion: hunt.test/v1
kind: Thing
metadata: {name: r14, resourceVersion: ""}
