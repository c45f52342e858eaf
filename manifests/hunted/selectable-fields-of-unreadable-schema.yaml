# Selectable fields next to a schema that is not structural at all make the server panic.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: orders.hunt.test}
spec:
  group: hunt.test
  names: {kind: Order, plural: orders}
  scope: Namespaced
  versions:
  - name: v1
    schema:
      openAPIV3Schema:
        properties: {spec: {properties: {duration: {items: [{}]}, issuerRef: {properties: {name: {type: string}}}}}}
    selectableFields: [{jsonPath: ".spec.issuerRef.name"}]
    served: true
    storage: true
