# rejected: 500 resourceVersion should not be set on objects to be created
# Found by `crdmatrix hunt`: seed 2, case 50 (metadata).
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
metadata: {name: r24, resourceVersion: "1"}
