from django.contrib import admin

from .models import Customer, Order, OrderLine


@admin.register(Customer)
class CustomerAdmin(admin.ModelAdmin):
    list_display = ("code", "name", "email", "tier", "credit_limit")
    search_fields = ("=code", "name")


class Lines(admin.TabularInline):
    model = OrderLine
    extra = 1


@admin.register(Order)
class OrderAdmin(admin.ModelAdmin):
    list_display = ("number", "reference", "customer")
    search_fields = ("=reference",)
    inlines = (Lines,)
