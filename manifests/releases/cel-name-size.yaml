# Rules read metadata.name, with and without a declared maxLength, and metadata.generateName.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: shorts.matrix.example.com
spec:
  group: matrix.example.com
  scope: Namespaced
  names: {kind: Short, plural: shorts}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          x-kubernetes-validations:
            - rule: self.spec.all(item, self.metadata.name.contains(item))
          properties:
            spec: {type: array, maxItems: 10, items: {type: string, maxLength: 100}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: longs.matrix.example.com
spec:
  group: matrix.example.com
  scope: Namespaced
  names: {kind: Long, plural: longs}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          x-kubernetes-validations:
            - rule: self.spec.all(item, self.metadata.name.contains(item))
          properties:
            spec: {type: array, maxItems: 3000, items: {type: string, maxLength: 100}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: generateds.matrix.example.com
spec:
  group: matrix.example.com
  scope: Namespaced
  names: {kind: Generated, plural: generateds}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          x-kubernetes-validations:
            - rule: self.spec.all(item, self.metadata.generateName.contains(item))
          properties:
            spec: {type: array, maxItems: 3000, items: {type: string, maxLength: 100}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: boundeds.matrix.example.com
spec:
  group: matrix.example.com
  scope: Namespaced
  names: {kind: Bounded, plural: boundeds}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          x-kubernetes-validations:
            - rule: self.spec.all(item, self.metadata.name.contains(item))
          properties:
            metadata: {type: object, properties: {name: {type: string, maxLength: 200}}}
            spec: {type: array, maxItems: 4000, items: {type: string, maxLength: 100}}
