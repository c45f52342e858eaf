# Rules call the semver library.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: samples.matrix.example.com
spec:
  group: matrix.example.com
  scope: Namespaced
  names: {kind: Sample, plural: samples}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                text: {type: string, maxLength: 40}
              x-kubernetes-validations:
                - rule: "semver(self.text).isLessThan(semver('1.2.3-rc.10'))"
                - rule: "semver('v1.02', true).minor() == 2"
---
apiVersion: matrix.example.com/v1
kind: Sample
metadata:
  name: first
spec: {text: 1.2.3-rc.9}
---
apiVersion: matrix.example.com/v1
kind: Sample
metadata:
  name: second
spec: {text: 1.02.3}
