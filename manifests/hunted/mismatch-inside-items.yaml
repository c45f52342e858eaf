# rejected: 500 failed to convert new object (/things2.hunt.test; api … ions.k8s.io/v1, Kind=CustomResourceDefinition: json: cannot unmarshal number into Go struct field JSONSchemaProps.type of type string
# Found by `crdmatrix hunt`: seed 2, case 27 (schemas).
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: things2.hunt.test}
spec:
  group: hunt.test
  names: {kind: Thing2, plural: things2}
  scope: Namespaced
  versions:
  - name: v1
    schema: {openAPIV3Schema: {properties: {spec: {items: {type: 1.5}}}}}
    served: true
    storage: true
