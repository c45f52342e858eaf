# rejected: 404
# Found by `crdmatrix hunt`: seed 8106, case 313 (metadata).
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: things.hunt.test}
spec:
  group: hunt.test
  names: {kind: Thing, plural: things}
  scope: Namespaced
  versions: [{name: v1, schema: {openAPIV3Schema: {type: object}}, served: true, storage: true}]
---
{apiVersion: hunt.test/v1, kind: Thing, metadata: {name: r113, namespace: ".b", resourceVersion: x}}
