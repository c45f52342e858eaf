# rejected: 400 CustomResourceDefinition in version "v1" cannot be ha … marshal array into Go struct field JSONSchemaProps.spec.versions.schema.openAPIV3Schema.properties.additionalProperties of type int64
# Found by `crdmatrix hunt`: seed 9, case 194 (schemas).
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: things5.hunt.test}
spec:
  group: hunt.test
  names: {kind: Thing5, plural: things5}
  scope: Namespaced
  versions:
  - name: v1
    schema:
      openAPIV3Schema:
        properties: {spec: {maxLength: ""}, status: {additionalProperties: {allOf: [{maxProperties: []}]}}}
    served: true
    storage: true
