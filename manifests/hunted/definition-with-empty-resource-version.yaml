# An apply that empties the resource version of a CRD is rejected, though decoding drops an empty string.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: things0.hunt.test}
spec:
  group: hunt.test
  names: {kind: Thing0, plural: things0}
  scope: Namespaced
  versions: [{name: v1, schema: {openAPIV3Schema: {type: object}}, served: true, storage: true}]
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: things0.hunt.test, resourceVersion: ""}
spec:
  group: hunt.test
  names: {kind: Thing0, plural: things0}
  scope: Namespaced
  versions: [{name: v1, schema: {openAPIV3Schema: {type: object}}, served: true, storage: true}]
