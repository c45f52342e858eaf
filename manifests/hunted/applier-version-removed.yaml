# An object that was applied in a version that the CRD no longer has cannot be applied again.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: things.hunt.test}
spec:
  group: hunt.test
  names: {kind: Thing, plural: things}
  scope: Namespaced
  versions:
  - {name: v1, schema: {openAPIV3Schema: {type: object}}, served: true, storage: true}
  - name: v2
    schema: {openAPIV3Schema: {properties: {spec: {type: string}}, type: object}}
    served: true
    storage: false
---
{apiVersion: hunt.test/v2, kind: Thing, metadata: {name: r0}, spec: ""}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: things.hunt.test}
spec:
  group: hunt.test
  names: {kind: Thing, plural: things}
  scope: Namespaced
  versions:
  - name: v1
    schema: {openAPIV3Schema: {properties: {spec: {type: string}}, type: object}}
    served: true
    storage: true
---
{apiVersion: hunt.test/v1, kind: Thing, metadata: {name: r0}}
