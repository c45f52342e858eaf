# An apply that changes nothing is not given the defaults of its API version.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: things.hunt.test}
spec:
  group: hunt.test
  names: {kind: Thing, plural: things}
  scope: Cluster
  versions:
  - name: v1
    schema: {openAPIV3Schema: {properties: {spec: {type: number}}, type: object}}
    served: true
    storage: true
  - name: v2
    schema:
      openAPIV3Schema: {properties: {spec: {default: {}, x-kubernetes-preserve-unknown-fields: true}}, type: object}
    served: true
    storage: false
  - {name: v3, schema: {openAPIV3Schema: {x-kubernetes-preserve-unknown-fields: true}}, served: true, storage: false}
---
{apiVersion: hunt.test/v3, kind: Thing, metadata: {name: r4}}
---
{apiVersion: hunt.test/v2, kind: Thing, metadata: {name: r4}}
